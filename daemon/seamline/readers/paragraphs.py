"""Gives roles to a word processor's paragraphs. Word, OpenDocument, RTF and LaTeX share it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from seamline import limits
from seamline.readers.builder import Builder
from seamline.readers.contents import Contents, Role
from seamline.readers.visibility import Run, separate

_STYLES: dict[Role, str] = {
    "heading": r"(?:toc |contents |index |bibliography )?heading ?\d*|(?:sub)?title|author|date"
    r"|abstract title|(?:table |image )?caption|toc ?\d|contents \d|table of figures|illustration",
    "quotation": r"(?:intense |block ?|long )?quot(?:e|ations?)|block text",
    "code": r"source code|code(?: block)?|html preformatted",
    "references": r"(?:endnote )?bibliography(?: \d)?|references?|works cited",
}
_SENTENCE_END = re.compile(r"""[.!?\u2026]["'\u2019\u201d)\]]*(?:\s|$)""")
_TYPED_ITEM = re.compile(r"(?:[-*\u2013\u2022\u00b7\u25aa\u25cf\u25e6]|\(?(?:\d{1,2}|[a-z])[.)])\s")
_OPENS_QUOTATION = ('"', "\u201c", "\u2018", "\u00ab")
_CITED = re.compile(r"[.!?\"\u201d] ?\([^()]{0,60}\d[^()]{0,20}\)$")
_BLANK_LINE = re.compile(r"\n\s*\n")
# In points. Style guides indent a block quotation by half an inch, and some by a quarter.
_LEAST_INDENT = 17
# More words than this in a heading's style are prose that was given the wrong style.
_MOST_HEADING_WORDS = 60


@dataclass
class Paragraph:
    runs: list[Run] = field(default_factory=list)
    role: Role = "prose"
    """What its style says that it is."""
    indent: float = 0
    """From the left margin to its leftmost line, in points."""
    listed: bool = False
    cell: object | None = None
    """Shared by the paragraphs of one table cell."""
    note: bool = False
    """Whether it is in a footnote or an endnote."""


def role_of_style(name: str) -> Role | None:
    return next((role for role, names in _STYLES.items() if re.fullmatch(names, name, re.I)), None)


def assemble(paragraphs: Iterable[Paragraph], notes: Iterable[str] = ()) -> Contents:
    """A paragraph's hidden text follows it as a block of its own, so no sentence is cut by it."""
    kept, characters = [], 0
    for paragraph in paragraphs:
        if any(run.text.strip() for run in paragraph.runs):
            characters += sum(len(run.text.strip()) for run in paragraph.runs)
            limits.require_within_file_limit(characters)
            kept.append(paragraph)
    kept.sort(key=lambda paragraph: paragraph.note)
    texts = [separate(paragraph.runs) for paragraph in kept]
    roles = _roles(kept, [visible for visible, _ in texts])
    builder = Builder()
    for paragraph, role, (visible, hidden) in zip(kept, roles, texts, strict=True):
        # A list's marker is no part of its text, but it is what tells an item from a heading.
        if paragraph.listed and role == "prose" and _is_wordy(visible, 3):
            visible = visible if _TYPED_ITEM.match(visible) else f"- {visible}"
        for part in _BLANK_LINE.split(visible):
            builder.add(part, role)
        builder.add(hidden, "hidden")
    return builder.contents(dict.fromkeys(notes))


def _roles(paragraphs: Sequence[Paragraph], texts: Sequence[str]) -> list[Role]:
    pairs = list(zip(paragraphs, texts, strict=True))
    written_in = {p.cell for p, text in pairs if p.cell is not None and _is_sentence(text)}
    roles: list[Role] = []
    for paragraph, text in pairs:
        role = paragraph.role
        if role == "heading" and len(text.split()) > _MOST_HEADING_WORDS:
            role = "prose"
        if role == "prose" and paragraph.cell is not None and paragraph.cell not in written_in:
            role = "table"
        if role == "prose" and paragraph.note and not _is_sentence(text):
            role = "references"
        roles.append(role)
    body = [
        i
        for i, (paragraph, text) in enumerate(pairs)
        if text and roles[i] == "prose" and paragraph.cell is None and not paragraph.note
    ]
    for i, quoted in zip(body, _block_quotations([pairs[i] for i in body]), strict=True):
        if quoted:
            roles[i] = "quotation"
    return roles


def _is_wordy(text: str, least: int) -> bool:
    """Whether it is mostly ordinary words, as data, names and citations are not."""
    words = text.split()
    return len(words) >= least and sum(word[0].islower() for word in words) * 5 >= len(words) * 2


def _is_sentence(text: str) -> bool:
    if text.isupper():
        text = text.lower()
    return _is_wordy(text, 4 if _SENTENCE_END.search(text) else 15) or len(text) > 300


def _block_quotations(body: Sequence[tuple[Paragraph, str]]) -> Iterator[bool]:
    """Whether each paragraph is set in from the writer's own."""
    margin = _usual_indent(body)
    own: tuple[float, str] | None = None
    for paragraph, text in body:
        listed = paragraph.listed or bool(_TYPED_ITEM.match(text))
        if listed or own is None or paragraph.indent - own[0] < _LEAST_INDENT:
            opens = own is None and not listed and paragraph.indent - margin >= _LEAST_INDENT
            quoted = opens and _is_marked(text)
        else:
            # What is indented under a question is its answer.
            unusual = paragraph.indent - margin >= _LEAST_INDENT and not own[1].endswith("?")
            quoted = _is_marked(text) or unusual
        if not quoted:
            # The text of a list's item stands one step in from its marker, as do its later parts.
            own = paragraph.indent + 2 * _LEAST_INDENT * listed, text
        yield quoted


def _is_marked(text: str) -> bool:
    return text.startswith(_OPENS_QUOTATION) or bool(_CITED.search(text[-100:]))


def _usual_indent(body: Sequence[tuple[Paragraph, str]]) -> float:
    """The least indent that takes in two fifths of the text."""
    remaining = 0.4 * sum(len(text) for _, text in body)
    for paragraph, text in sorted(body, key=lambda pair: pair[0].indent):
        if (remaining := remaining - len(text)) <= 0:
            return paragraph.indent
    return 0
