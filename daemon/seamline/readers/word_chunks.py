"""Reads the HTML, MHTML, RTF and text that a Word document may embed in its body.

Word shows all of such a chunk, so no article is picked out of it as it is from a web page.
"""

import email
import email.policy
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import lxml.etree

from seamline.readers import rtf
from seamline.readers.contents import Role
from seamline.readers.decoding import decode
from seamline.readers.package import Element, points
from seamline.readers.paragraphs import Paragraph, role_of_style
from seamline.readers.visibility import WHITE, Colour, Run, colour, is_illegible, without_note_mark

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "caption", "figcaption"), "heading"),
    "blockquote": "quotation",
}
_BLOCKS = frozenset("address article body dd div dt li p pre section td th".split()) | set(_ROLES)
_UNSEEN = ("head", "title", "script", "style", "template", "del")
_MIME_HEADER = re.compile(rb"\s*(?:MIME-Version|Content-Type|From):", re.IGNORECASE)
_DECLARATION = re.compile(r"(?:^|;)\s*([\w-]+)\s*:([^;]*)")
_SPACE = re.compile(r"[ \t\r\n]+")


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


@dataclass(frozen=True)
class _Look:
    role: Role = "prose"
    indent: float = 0
    listed: bool = False
    cell: object | None = None
    hidden: bool = False
    points: float | None = None
    ink: Colour | None = None
    background: Colour | None = WHITE


def _html(markup: str) -> Iterator[Paragraph]:
    parser = lxml.etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = lxml.etree.fromstring(markup.encode(errors="replace") or b" ", parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise ValueError(fatal[0].message.strip())
    if root is None:
        return
    lxml.etree.strip_elements(root, *_UNSEEN, with_tail=False)
    looks = [_Look()]
    runs: list[Run] = []
    for event, element in lxml.etree.iterwalk(root, ("start", "end")):
        look = looks[-1]
        if element.tag in _BLOCKS and runs:
            yield Paragraph(runs, look.role, look.indent, look.listed, look.cell)
            runs = []
        if event == "start":
            looks.append(_inner(element, look))
            text = _SPACE.sub(" ", element.text or "")
            text = {"br": "\n", "sup": text and without_note_mark(text)}.get(element.tag, text)
        else:
            looks.pop()
            text = _SPACE.sub(" ", element.tail or "")
        if text:
            look = looks[-1]
            runs.append(
                Run(text, look.hidden or is_illegible(look.points, look.ink, look.background))
            )
    yield Paragraph(runs)


def _inner(element: Element, look: _Look) -> _Look:
    tag = element.tag
    if tag in _BLOCKS:
        role = _ROLES.get(tag) or role_of_style(element.get("class", "").removeprefix("Mso"))
        role = "code" if tag == "pre" and element.find("code") is not None else role
        cell = object() if tag in ("td", "th") else look.cell
        look = replace(look, role=role or look.role, listed=look.listed or tag == "li", cell=cell)
    if not element.attrib:
        return look
    css = {
        key: text.strip() for key, text in _DECLARATION.findall(element.get("style", "").lower())
    }
    unseen = css.get("display") == "none" or css.get("visibility") == "hidden"
    ink = css.get("color", element.get("color"))
    fill = css.get("background-color", css.get("background", element.get("bgcolor")))
    size = css.get("font-size")
    return replace(
        look,
        indent=look.indent + (points(css.get("margin-left")) or 0) * (tag in _BLOCKS),
        hidden=look.hidden or unseen or "hidden" in element.attrib,
        points=points(size) if size else look.points,
        ink=_css_colour(ink) if ink else look.ink,
        background=_css_colour(fill) if fill not in (None, "transparent") else look.background,
    )


def _css_colour(value: str) -> Colour | None:
    white = value.lower().replace(" ", "") in ("white", "#fff", "rgb(255,255,255)")
    return WHITE if white else colour(value)
