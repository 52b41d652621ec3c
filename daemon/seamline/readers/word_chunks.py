"""Reads the HTML, MHTML, RTF and text that a Word document may embed in its body.

Word shows all of such a chunk, so no article is picked out of it as it is from a web page.
"""

import email
import email.policy
import re
from collections.abc import Iterator

from seamline.readers import rtf
from seamline.readers.decoding import decode
from seamline.readers.paragraphs import Paragraph
from seamline.readers.visibility import Run

_MIME_HEADER = re.compile(rb"\s*(?:MIME-Version|Content-Type|From):", re.IGNORECASE)


def extra_cost(data: bytes) -> int:
    """In bytes of Word's own markup, which is longer than these for the time that it takes."""
    return 20 * data.count(b"<") + 5 * sum(map(data.count, b"\\{}\n"))


def paragraphs(name: str, data: bytes) -> Iterator[Paragraph]:
    suffix = name.lower().rpartition(".")[2]
    if suffix == "rtf" or data.startswith(b"{\\rtf"):
        return rtf.paragraphs(data)
    if suffix in ("mht", "mhtml") or (suffix != "txt" and _MIME_HEADER.match(data)):
        body = email.message_from_bytes(data, policy=email.policy.default).get_body(
            ("html", "plain")
        )
        if body is None:
            raise ValueError(f"its part {name} holds no text")
        declared = body.get_content_charset()
        text = body.get_content() if declared else decode(body.get_payload(decode=True))  # type: ignore[arg-type]
        return _html(text) if body.get_content_subtype() == "html" else _lines(text)
    text = decode(data)
    markup = "htm" in suffix or (suffix != "txt" and text.lstrip().startswith("<"))
    return _html(text) if markup else _lines(text)


def _lines(text: str) -> Iterator[Paragraph]:
    return (Paragraph([Run(line[0])]) for line in re.finditer(r"[^\r\n]+", text))


def _html(markup: str) -> Iterator[Paragraph]:
    # Its libraries are slow to load, and few documents embed a page.
    from seamline.readers import html

    contents = html.whole(markup)
    for block in contents.blocks or ():
        text = contents.text[block.start : block.end]
        yield Paragraph([Run(text, block.role == "hidden")], block.role)
