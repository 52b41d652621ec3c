"""Turns HTML into the text that it shows. Code, tables and quotations are marked as in Markdown."""

import re
from typing import Any

import lxml.etree
import lxml.html

_UNSEEN = {"head", "script", "style", "template", "noscript", "svg", "iframe", "select", "nav"}
_BLOCKS = frozenset(
    "address article aside blockquote body caption dd details div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table td th "
    "tr ul".split()
)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r"\s*[\[(]?[\d,\s]{1,12}[\])]?\s*")
_CHARSET = re.compile(rb"""<meta[^>]{0,200}charset=["']?([\w-]+)""", re.IGNORECASE)
# A table with a longer cell is there to lay out prose.
_LONGEST_CELL = 300


def declared_encoding(data: bytes) -> str:
    found = _CHARSET.search(data[:4096])
    name = found[1].decode().lower() if found else ""
    # Browsers read Latin-1 as Windows-1252, and the caller has tried UTF-8.
    return "cp1252" if name in ("", "iso-8859-1", "latin1", "us-ascii", "utf-8") else name


def to_text(markup: str) -> str:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = lxml.etree.fromstring(markup.encode(errors="replace") or b" ", parser)
    if fatal := parser.error_log.filter_from_fatals():
        # The parser has given up part of the way, and would hand over the first part as the whole.
        raise ValueError(fatal[0].message.strip())
    return "" if root is None else _tidy(_render(root))


def _tidy(text: str) -> str:
    return re.sub(
        r"\n{3,}", "\n\n", "\n".join(line.strip(" ") for line in text.split("\n"))
    ).strip()


def _render(element: Any) -> str:
    tag = element.tag
    if (
        tag in _UNSEEN
        or "hidden" in element.attrib
        or _HIDDEN_STYLE.search(element.get("style", ""))
    ):
        return ""
    if tag == "br":
        return "\n"
    if tag == "sup" and _FOOTNOTE_MARK.fullmatch(element.text_content()):
        return ""
    if tag == "pre":
        fence = "```" if element.find(".//code") is not None else ""
        return f"\n\n{fence}\n{element.text_content()}\n{fence}\n\n"
    if tag == "table":
        rows = [[_flat(c.text_content()).strip() for c in row] for row in element.iter("tr")]
        if all(len(cell) <= _LONGEST_CELL for row in rows for cell in row):
            return "\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in rows) + "\n\n"
    text = _flat(element.text) + "".join(_render(child) + _flat(child.tail) for child in element)
    if tag == "blockquote":
        text = "\n".join(f"> {line}" for line in _tidy(text).split("\n"))
    return f"\n\n{text}\n\n" if tag in _BLOCKS else text


def _flat(text: str | None) -> str:
    return re.sub(r"[ \t\r\n\f]+", " ", text or "")
