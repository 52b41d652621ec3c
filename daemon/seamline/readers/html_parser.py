"""Cuts markup into paragraphs with roles, in one pass over the parser's events."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import lxml.etree

from seamline import limits
from seamline.errors import SeamlineError
from seamline.readers import html_styles
from seamline.readers.contents import Role
from seamline.readers.html_page import Box, Page, Paragraph, ends_a_sentence

_MOST_ELEMENTS = 500_000
_MOST_BLOCKS = 100_000
_MOST_DEPTH = 20_000
# The parser searches all the open elements for each end tag, so this bounds tags times depth.
_MOST_SEARCHING = 500_000_000
_CHUNK_BYTES = 16_384

# Not `head`: where its end tag is left out, the parser puts <main> and the like inside it.
_UNSEEN = frozenset(
    "title script style template noscript noframes svg iframe select datalist button del rt rp "
    "audio video canvas annotation xml".split()
)
_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
_ROLES: dict[str, Role] = {
    **dict.fromkeys((*_HEADINGS, "caption", "figcaption", "legend", "summary"), "heading"),
    "blockquote": "quotation",
}
_BLOCKS = frozenset(_ROLES) | frozenset(
    "address article aside body center dd details dialog div dl dt fieldset figure footer form "
    "header hgroup hr li main menu nav ol p pre section table td textarea th tr ul".split()
)
_NAMED_ROLES: dict[Role, re.Pattern[str]] = {
    "heading": re.compile(r"\b(?:caption(?: text)?|credit|byline)$|^(?:mso )?(?:sub)?title$"),
    "quotation": re.compile(r"\b(?:pull ?quote|block ?quote|mso (?:intense )?quote)\b|^quote$"),
    "references": re.compile(r"\b(?:references|bibliography|reflist|csl entry)\b"),
}
_KEPT_ATTRIBUTES = ("class", "id", "role", "itemprop", "itemtype", "aria-modal")
_AUTHOR = re.compile(r"author|user-?name|\b(?:user|poster|fn)\b", re.IGNORECASE)
_NOTE_LINK = re.compile(r"#(?:_?ftn|_edn|_msocom|cmnt|sdfootnote|sdendnote|fn)")
_NOTE_MARK = re.compile(r"\s*+[\[(]?[\d,\s]{1,12}[\])]?\s*+")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_PLAIN_WORD = re.compile(r"\W?[^\W\d_]+(?:['\u2019-][^\W\d_]+)*\W{0,2}")
_LONGEST_HEADING = 600
_LONGEST_CELL = 300
_SHORTEST_SENTENCE_IN_A_CELL = 8


@dataclass(slots=True)
class _Table:
    layout: bool
    columns: int = 0
    cells_in_row: int = 0


@dataclass(slots=True)
class _Context:
    """What an element hands down to all that is inside it."""

    box: Box
    role: Role = "prose"
    table: _Table | None = None
    unseen: bool = False
    hidden: bool = False
    white: bool = False
    tiny: bool = False
    preformatted: bool = False
    code: bool = False
    link: bool = False
    author: bool = False
    time: bool = False
    raised: bool = False

    def copy(self) -> "_Context":
        return _Context(*[getattr(self, name) for name in self.__slots__])


class _Run(NamedTuple):
    text: str
    element: int
    context: _Context


def parse(markup: str) -> Page:
    data = markup.encode(errors="replace")
    limits.require_size(len(data), limits.MAX_MARKUP_BYTES, "Its markup is")
    target = _Target(markup)
    parser = lxml.etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    # In chunks, since the parser finishes what it was given before it passes on a refusal.
    for start in range(0, len(data) or 1, _CHUNK_BYTES):
        parser.feed(data[start : start + _CHUNK_BYTES] or b" ")
    parser.close()
    if fatal := parser.feed_error_log.filter_from_fatals():
        # The parser has given up part of the way, and would hand over the first part as the whole.
        raise SeamlineError("bad_file", f"Its markup is broken ({fatal[0].message.strip()}).")
    return target.page()


def _require(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise SeamlineError(
            "too_long", f"Its markup has over {limit:,} {what}. Copy its text, and check that."
        )


class _Target:
    def __init__(self, markup: str) -> None:
        self._styles = html_styles.Styles(markup)
        self._most_depth = min(_MOST_DEPTH, _MOST_SEARCHING // (markup.count("<") + 1))
        self._boxes = [Box("html", {}, None, 0)]
        self._paragraphs: list[Paragraph] = []
        self._cells: list[tuple[Paragraph, _Table]] = []
        self._open = [(0, "", _Context(self._boxes[0]))]
        self._elements = 0
        self._pieces: list[str] = []
        self._runs: list[_Run] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._end_run()
        _require(self._elements, _MOST_ELEMENTS, "elements")
        _require(len(self._open), self._most_depth, "elements nested in one another")
        context = self._open[-1][2]
        if tag == "br":
            self._break_line(context)
        elif not context.unseen:
            context = self._enter(tag, attributes, context)
        self._open.append((self._elements, tag, context))
        self._elements += 1

    def data(self, text: str) -> None:
        _, tag, context = self._open[-1]
        if tag == "style" or not context.unseen:
            self._pieces.append(text)

    def end(self, tag: str) -> None:
        self._end_run()
        if len(self._open) > 1:
            box = self._open.pop()[2].box
            if box is not self._open[-1][2].box:
                self._end_paragraph()
                box.end = len(self._paragraphs)

    def close(self) -> None:
        """The parser calls this even after a refusal, so the work is left to `page`."""

    def page(self) -> Page:
        for _, tag, _ in self._open[::-1]:
            self.end(tag)
        self._end_paragraph()
        self._boxes[0].end = len(self._paragraphs)
        for cell, table in self._cells:
            if table.columns > 1 and not table.layout:
                cell.role = "table"
        return Page(self._paragraphs, self._boxes)

    def _enter(self, tag: str, attributes: dict[str, str], outer: _Context) -> _Context:
        context = outer.copy()
        # A custom element may be of either kind, and is inline where it stands in a sentence.
        block = tag in _BLOCKS or ("-" in tag and not self._runs and outer.box.tag != "p")
        context.unseen = tag in _UNSEEN
        if attributes:
            self._apply(attributes, context, block)
        if context.unseen:
            return context
        if block:
            self._open_box(tag, attributes, context)
        elif tag == "a":
            address = attributes.get("href", "#" if not attributes else "")
            context.link = address == "#" or address[:1] not in ("", "#")
            context.unseen = bool(_NOTE_LINK.match(address))
            # Google Docs marks a reviewer's comment by nothing but this link back to the text.
            around = context.box.parent
            if address.startswith("#cmnt_ref") and around and around.tag == "div":
                around.attributes["role"] = "comment"
        context.preformatted |= tag in ("pre", "textarea")
        context.code |= tag in ("code", "samp")
        context.time |= tag == "time"
        context.raised = tag == "sup" or (context.raised and not block)
        return context

    def _apply(self, attributes: dict[str, str], context: _Context, block: bool) -> None:
        style = self._styles.of(attributes)
        if "hidden" in attributes or html_styles.is_removed(style):
            # Pages fold whole panels away, but words hidden inside a sentence may be a disguise.
            context.unseen |= block
            context.hidden = True
        if style:
            context.unseen |= style.get("mso-list") == "ignore"
            context.unseen |= style.get("mso-element") == "comment-list"
            # Blocks are made transparent in order to be faded in.
            context.hidden |= not block and html_styles.is_transparent(style)
            context.preformatted |= style.get("white-space", "").startswith("pre")
            if "color" in style:
                context.white = self._styles.is_white(style["color"])
            if size := style.get("font-size"):
                # On a block, a size of 0 closes the gaps between children that set their own.
                context.tiny = html_styles.is_tiny(size) and not (block and size[0] == "0")
        names = " ".join(attributes.get(name, "")[:200] for name in ("class", "itemprop", "rel"))
        context.author = bool(_AUTHOR.search(names)) or (context.author and not block)

    def _open_box(self, tag: str, attributes: dict[str, str], context: _Context) -> None:
        self._end_paragraph()
        _require(len(self._boxes), _MOST_BLOCKS, "blocks")
        kept = {name: attributes[name][:200] for name in _KEPT_ATTRIBUTES if name in attributes}
        # A heading that is never closed does not make headings of the paragraphs after it.
        inherited: Role = "prose" if context.box.tag in _HEADINGS and tag == "p" else context.role
        context.box = box = Box(tag, kept, context.box, len(self._paragraphs))
        self._boxes.append(box)
        if context.role in ("prose", "heading"):
            context.role = _role(box) or inherited
        table = context.table
        if tag == "table":
            if table:
                table.layout = True
            context.table = _Table(layout=box.role in ("presentation", "none"))
        elif table and tag == "tr":
            table.cells_in_row = 0
        elif table and tag in ("td", "th"):
            table.cells_in_row += 1
            table.columns = max(table.columns, table.cells_in_row)

    def _break_line(self, context: _Context) -> None:
        if self._runs and not context.unseen:
            self._runs.append(_Run("\n", self._open[-1][0], context))

    def _end_run(self) -> None:
        if not self._pieces:
            return
        text = "".join(self._pieces)
        self._pieces.clear()
        element, tag, context = self._open[-1]
        if tag == "style":
            self._styles.add_sheet(text)
        elif (self._runs or text.strip()) and not (context.raised and _NOTE_MARK.fullmatch(text)):
            text = text.replace("\r\n", "\n") if context.preformatted else _SPACES.sub(" ", text)
            self._runs.append(_Run(text, element, context))

    def _end_paragraph(self) -> None:
        if not self._runs:
            return
        runs, self._runs = self._runs, []
        shown: list[_Run] = []
        hidden: list[_Run] = []
        for run in runs:
            if not (run.context.hidden or run.context.white or run.context.tiny):
                shown.append(run)
            else:
                hidden.append(run)
                # White letters take up room, and so part the words beside them.
                if not run.context.hidden:
                    shown.append(run._replace(text=" "))
        for part in _parts(shown):
            self._add(part, _role_of(part))
        if hidden:
            self._add([run._replace(text=f"{run.text} ") for run in hidden], "hidden")

    def _add(self, runs: list[_Run], role: Role) -> None:
        text = "".join(run.text for run in runs)
        if role != "code":
            text = "\n".join(_SPACES.sub(" ", line).strip() for line in text.split("\n"))
        if not (text := text.strip()):
            return
        _require(len(self._paragraphs), _MOST_BLOCKS, "paragraphs")
        context = runs[0].context
        if role == "heading" and len(text) > _LONGEST_HEADING:
            role = "prose"
        paragraph = Paragraph(
            text,
            role,
            context.box,
            elements=tuple(dict.fromkeys(run.element for run in runs if run.text.strip())),
            linked=sum(len(run.text) for run in runs if run.context.link) / len(text),
            author="".join(run.text for run in runs if run.context.author).strip(),
            dated=any(run.context.time for run in runs),
        )
        self._paragraphs.append(paragraph)
        sentence = paragraph.words >= _SHORTEST_SENTENCE_IN_A_CELL and ends_a_sentence(text)
        if context.table and role == "prose":
            context.table.layout |= len(text) > _LONGEST_CELL
            if not sentence:
                self._cells.append((paragraph, context.table))


def _role(box: Box) -> Role | None:
    if box.tag in _ROLES:
        return _ROLES[box.tag]
    if box.role == "doc-bibliography":
        return "references"
    names = box.names if box.attributes and box.tag not in ("body", "main", "article") else ""
    return next((role for role, name in _NAMED_ROLES.items() if name.search(names)), None)


def _role_of(runs: list[_Run]) -> Role:
    contexts = [run.context for run in runs if run.text.strip()]
    if contexts and all(context.code for context in contexts):
        return "code"
    context = runs[0].context
    if context.box.tag == "pre":
        # Mail archives and plain-text essays are preformatted too.
        words = "".join(run.text for run in runs).split(None, 200)[:200]
        if sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words) < 0.7 * len(words):
            return "code"
    return context.role


def _parts(runs: list[_Run]) -> Iterator[list[_Run]]:
    """A blank line ends a paragraph, be it of two <br> or of preformatted text."""
    part: list[_Run] = []
    broken = False
    for run in runs:
        if run.context.code and run.context.preformatted:
            part.append(run)
            continue
        for i, text in enumerate(_BLANK_LINE.split(run.text)):
            if part and (i or (broken and text == "\n")):
                yield part
                part = []
            if text.strip() or (part and text):
                part.append(_Run(text, run.element, run.context))
            broken = text.endswith("\n") or (broken and not text.strip())
    if part:
        yield part
