"""Reads an OpenDocument text, as LibreOffice and Google Docs save it."""

import re
from collections.abc import Iterator
from typing import Any

from seamline.errors import SeamlineError
from seamline.readers.contents import Contents, Role
from seamline.readers.package import (
    Element,
    Package,
    attributes,
    child,
    descendant,
    name_of,
    points,
)
from seamline.readers.paragraphs import Paragraph, assemble, role_of_style
from seamline.readers.visibility import WHITE, Run, colour, is_illegible, without_note_mark

Look = dict[str, Any]
"""The properties that are set, so that `|` lays one over another."""

_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
# Deleted text is kept in `tracked-changes`. `title` and `desc` describe a picture.
_UNSEEN = frozenset(
    "tracked-changes annotation note-citation ruby-text title desc binary-data forms number "
    "covered-table-cell script".split()
)
_SHAPES = frozenset("frame custom-shape rect ellipse caption g".split())
_CONTAINERS: dict[str, Look] = {
    "list-item": {"listed": True},
    "bibliography": {"role": "references"},
    **{f"{kind}-index": {"role": "heading"} for kind in ("illustration", "table", "alphabetical")},
    "table-of-content": {"role": "heading"},
}
_SPACE = re.compile(r"[ \t\r\n]+")
_MOST_ANCESTORS = 30


def read(data: bytes) -> Contents:
    package = Package(data)
    manifest = "META-INF/manifest.xml"
    if manifest in package and b"encryption-data" in package.read(manifest):
        raise SeamlineError("bad_file", "It is encrypted with a password. Save a copy without one.")
    content = package.xml("content.xml")
    if (body := child(content, "body", "text")) is None:
        message = "It is a spreadsheet, slides or a drawing. Save its text as .docx, .pdf or .txt."
        raise SeamlineError("bad_file", message)
    shared = package.xml("styles.xml") if "styles.xml" in package else None
    styles = _Styles(child(shared, "styles"), child(content, "automatic-styles"))
    page = None if shared is None else descendant(shared, "page-layout-properties")
    look = {"background": colour(attributes(page).get("background-color")) or WHITE}
    embeds = descendant(body, "object") is not None or descendant(body, "object-ole") is not None
    notes = ["The objects embedded in it were not checked."] * embeds
    return assemble(_blocks(body, styles, look | styles.default), notes)


class _Styles:
    def __init__(self, *lists: Element | None) -> None:
        self.default: Look = {}
        self._own: dict[tuple[str, str], tuple[str, Look]] = {}
        self._resolved: dict[tuple[str, str], Look] = {}
        for style in (style for styles in lists if styles is not None for style in styles):
            found = attributes(style)
            key = found.get("family", ""), found.get("name", "")
            if name_of(style) == "style":
                look = _look(style)
                if key[0] == "paragraph" and (role := role_of_style(key[1].replace("_20_", " "))):
                    look["role"] = role
                self._own[key] = found.get("parent-style-name", ""), look
            elif name_of(style) == "default-style" and key[0] == "paragraph":
                self.default = _look(style)

    def of(self, element: Element, family: str) -> Look:
        key = family, attributes(element).get("style-name", "")
        if key not in self._resolved:
            look: Look = {}
            name = key[1]
            for _ in range(_MOST_ANCESTORS):
                if (family, name) not in self._own:
                    break
                name, its_look = self._own[family, name]
                look = its_look | look
            self._resolved[key] = look
        return self._resolved[key]


def _look(style: Element) -> Look:
    found = {key: value for properties in style for key, value in attributes(properties).items()}
    look: Look = {
        key: points(found[key])
        for key in ("font-size", "margin-left", "text-indent")
        if key in found
    }
    if "color" in found or "use-window-font-color" in found:
        automatic = found.get("use-window-font-color") == "true"
        look["ink"] = None if automatic else colour(found.get("color"))
        # LibreOffice gives the automatic colour no opacity, and shows it all the same.
        opacity = attributes(child(style, "text-properties")).get("opacity")
        look["transparent"] = opacity == "0%" and not automatic
    if fill := colour(
        found.get("fill-color" if found.get("fill") == "solid" else "background-color")
    ):
        look["background"] = fill
    if "display" in found:
        look["undisplayed"] = found["display"] == "none"
    if "text-position" in found:
        look["raised"] = not found["text-position"].startswith(("sub", "-", "0"))
    return look


def _blocks(parent: Element, styles: _Styles, look: Look) -> Iterator[Paragraph]:
    for element in parent:
        name = name_of(element)
        if name in ("p", "h"):
            own = look | styles.of(element, "paragraph")
            runs: list[Run] = []
            anchored: list[Paragraph] = []
            _inline(element, styles, own, runs, anchored)
            role: Role = "heading" if name == "h" else own.get("role", "prose")
            indent = (own.get("margin-left") or 0) + min(own.get("text-indent") or 0, 0)
            yield Paragraph(runs, role, indent, "listed" in own, own.get("cell"), "note" in own)
            yield from anchored
        elif name not in _UNSEEN and len(element):
            yield from _blocks(element, styles, _inside(element, styles, look))


def _inside(element: Element, styles: _Styles, look: Look) -> Look:
    """What a table, list, section, note or shape hands down to its paragraphs."""
    name = name_of(element)
    if name == "note":
        return styles.default | {"background": WHITE, "note": True}
    if name in _SHAPES:
        # A shape may lie over a picture, as on a cover page.
        return styles.default | {"background": styles.of(element, "graphic").get("background")}
    look = look | styles.of(element, name) | _CONTAINERS.get(name, {})
    if name == "table-cell":
        look["cell"] = object()
    if attributes(element).get("display") == "none":
        look["undisplayed"] = True
    return look


def _inline(
    parent: Element, styles: _Styles, look: Look, runs: list[Run], anchored: list[Paragraph]
) -> None:
    hidden = bool(look.get("undisplayed") or look.get("transparent")) or is_illegible(
        look.get("font-size"), look.get("ink"), look["background"]
    )

    def add(text: str | None) -> None:
        if text:
            text = _SPACE.sub(" ", text)
            runs.append(Run(without_note_mark(text) if look.get("raised") else text, hidden))

    add(parent.text)
    for element in parent:
        name = name_of(element)
        if name in _CHARACTERS:
            runs.append(Run(_CHARACTERS[name], hidden))
        elif name == "note" or name in _SHAPES:
            anchored += _blocks(element, styles, _inside(element, styles, look))
        elif name not in _UNSEEN:
            _inline(element, styles, look | styles.of(element, "text"), runs, anchored)
        add(element.tail)
