"""Reads a Word document as Word shows it, with its tracked changes accepted."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from seamline.readers import word_chunks
from seamline.readers.contents import Contents
from seamline.readers.package import Element, Package, attributes, child, descendant, name_of
from seamline.readers.paragraphs import Paragraph, assemble
from seamline.readers.visibility import WHITE, Colour, Run, colour, without_note_mark
from seamline.readers.word_styles import Look, Styles, box_background, is_hidden, shading, value

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = frozenset("del moveFrom rt pPr rPr sdtPr sdtEndPr sectPr tblPr tblGrid trPr tcPr".split())
_UNREAD = {
    "relIds": "The text of its SmartArt diagrams was not checked.",
    "OLEObject": "The objects embedded in it were not checked.",
    "subDoc": "It links to other documents, which were not checked.",
}
_DEEPEST_EMBEDDING = 5
# Where a picture behind the text ends is known only once the page is laid out.
_PARAGRAPHS_OVER_A_PICTURE = 6


def read(data: bytes) -> Contents:
    notes: list[str] = []
    return assemble(_Document(Package(data), notes).paragraphs(), notes)


@dataclass(frozen=True)
class _Place:
    """What a paragraph takes from the page, table or box that it is in."""

    background: Colour | None
    cell: object | None = None
    note: bool = False
    hidden: bool = False


@dataclass
class _Inline:
    """What has been found in one paragraph."""

    runs: list[Run] = field(default_factory=list)
    anchored: list[Paragraph] = field(default_factory=list)
    """The paragraphs of its text boxes and notes."""
    fields: list[bool] = field(default_factory=list)
    """For each open field, whether its code is still being read, and not yet its result."""


class _Document:
    def __init__(self, package: Package, notes: list[str], depth: int = 0) -> None:
        self._package, self._notes, self._depth = package, notes, depth
        self._main = dict(self._relations("").values()).get("officeDocument", "word/document.xml")
        self._related = self._relations(self._main)
        parts = {kind: name for kind, name in self._related.values() if name in package}
        self._styles = Styles(package.xml(parts["styles"]) if "styles" in parts else None)
        self._footnotes = {
            (f"{name_of(note)}Reference", attributes(note).get("id")): note
            for kind in ("footnotes", "endnotes")
            if kind in parts
            for note in package.xml(parts[kind])
        }
        self._over_picture = 0

    def _relations(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that `part` refers to, by its id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {}
        for relation in self._package.xml(listing) if listing in self._package else ():
            target = posixpath.normpath(posixpath.join(folder, relation.get("Target", "")))
            target = (target if target.lstrip("/") in self._package else unquote(target)).lstrip(
                "/"
            )
            found[relation.get("Id")] = relation.get("Type", "").rpartition("/")[2], target
        return found

    def paragraphs(self) -> Iterator[Paragraph]:
        root = self._package.xml(self._main)
        if (body := child(root, "body")) is None:
            raise ValueError("it holds no Word document")
        self._notes += [note for tag, note in _UNREAD.items() if descendant(body, tag) is not None]
        page = colour(attributes(child(root, "background")).get("color")) or WHITE
        return self._blocks(body, _Place(page))

    def _blocks(self, parent: Element, place: _Place) -> Iterator[Paragraph]:
        found = _Inline()
        for element in parent:
            name = name_of(element)
            if name == "p":
                if len(element):
                    paragraph = self._paragraph(element, place, found)
                    # With its mark deleted, a paragraph runs on into the next.
                    if not _is_deleted(child(element, "pPr", "rPr")):
                        yield from (paragraph, *found.anchored)
                        found = _Inline()
            elif name not in _UNSEEN and not _is_deleted(child(element, "trPr")):
                yield from self._container(element, place)
        yield from (Paragraph(found.runs, cell=place.cell, note=place.note), *found.anchored)

    def _container(self, element: Element, place: _Place) -> Iterator[Paragraph]:
        match name_of(element):
            case "altChunk":
                yield from self._chunk(attributes(element).get("id", ""))
                return
            case "AlternateContent":
                element = _chosen(element)
            case "tbl":
                properties = child(element, "tblPr")
                if self._styles.shades_table(value(properties, "tblStyle")):
                    place = replace(place, background=None)
                place = replace(place, **shading(child(properties, "shd")))
            case "tc":
                place = replace(place, cell=object(), **shading(child(element, "tcPr", "shd")))
            case "sdt" if _shows_placeholder(element):
                yield from (replace(p, role="heading") for p in self._blocks(element, place))
                return
        if len(element):
            yield from self._blocks(element, place)

    def _chunk(self, relation: str) -> Iterator[Paragraph]:
        if relation not in self._related:
            raise ValueError("a document embedded in it is missing")
        name = self._related[relation][1]
        data = self._package.read(name)
        if not data.startswith(b"PK\x03\x04"):
            self._package.spend(word_chunks.extra_cost(data))
            return word_chunks.paragraphs(name, data)
        if self._depth >= _DEEPEST_EMBEDDING:
            raise ValueError("its embedded documents are nested too deeply")
        return _Document(Package(data, self._package), self._notes, self._depth + 1).paragraphs()

    def _paragraph(self, element: Element, place: _Place, found: _Inline) -> Paragraph:
        look, run_look = self._styles.of_paragraph(child(element, "pPr"))
        if any(anchor.get("behindDoc") in ("1", "true") for anchor in element.iter("{*}anchor")):
            self._over_picture = _PARAGRAPHS_OVER_A_PICTURE
        if "background" in look or self._over_picture:
            place = replace(place, background=look.get("background"))
            self._over_picture = max(self._over_picture - 1, 0)
        self._inline(element, run_look, place, found)
        role = look.get("role", "heading" if look.get("outlined") else "prose")
        if child(element, "r") is None:
            if child(element, "oMathPara") is not None:
                role = "code"
            elif _shows_placeholder(child(element, "sdt")):
                role = "heading"
        indent = look.get("left", 0) - look.get("hanging", 0)
        return Paragraph(
            found.runs, role, indent, look.get("listed", False), place.cell, place.note
        )

    def _inline(self, parent: Element, look: Look, place: _Place, found: _Inline) -> None:
        for element in parent:
            name = name_of(element)
            if name in _UNSEEN:
                continue
            if name == "t" or name in _CHARACTERS:
                text = _CHARACTERS.get(name) or (element.text or "").replace("\n", " ")
                if not (found.fields and found.fields[-1]):
                    hidden = place.hidden or is_hidden(look, place.background)
                    raised = look.get("raised") and not hidden
                    found.runs.append(Run(without_note_mark(text) if raised else text, hidden))
            elif name == "r":
                own = self._styles.of_run(child(element, "rPr"), look)
                self._inline(element, own, place, found)
            elif name == "fldChar":
                step = attributes(element).get("fldCharType")
                if step != "begin":
                    del found.fields[-1:]
                if step != "end":
                    found.fields.append(step == "begin")
            elif name == "txbxContent":
                shape = parent.getparent()
                behind = box_background(shape, place.background)
                hidden = place.hidden or look.get("vanish", False)
                found.anchored += self._blocks(element, _Place(behind, hidden=hidden))
            elif name in ("footnoteReference", "endnoteReference"):
                note = self._footnotes.pop((name, attributes(element).get("id")), None)
                if note is not None:
                    hidden = place.hidden or look.get("vanish", False)
                    found.anchored += self._blocks(note, _Place(WHITE, note=True, hidden=hidden))
            elif len(element):
                inner = _chosen(element) if name == "AlternateContent" else element
                self._inline(inner, look, place, found)


def _is_deleted(properties: Element | None) -> bool:
    return child(properties, "del") is not None or child(properties, "moveFrom") is not None


def _shows_placeholder(control: Element | None) -> bool:
    """An empty content control shows its template's prompt."""
    return child(control, "sdtPr", "showingPlcHdr") is not None


def _chosen(alternatives: Element) -> Element:
    """Word stores a text box twice: in today's markup, and in a fallback for older programs."""
    return next((one for one in alternatives if descendant(one, "t") is not None), alternatives)
