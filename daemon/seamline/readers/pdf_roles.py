"""Says what each paragraph is, and joins those that run on over a column or a page."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from seamline.readers.contents import Role
from seamline.readers.pdf_paragraphs import (
    BULLET,
    ITEM,
    REFERENCES,
    Paragraph,
    closes,
    is_full,
    runs_on,
    same_size,
)

_CAPTION = re.compile(
    r"(?i:fig(?:ure|\.)?|table|chart|exhibit|plate) ?(?:[A-Z]?\d[\d.]{0,6}[a-z]?|[IVX]{1,5})"
    r"(?:(?:[.:]| ?[-\u2013\u2014|])? +[A-Z(\"\u201c]|[.:]?$)"
)
_NOTE = re.compile(r"[\d*†‡]{1,3}\.? ?(?=[A-Z\"\u201c]|http)")
_DATED = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?://|\bdoi\b|\bn\.d\.|\bibid\b", re.I)
_ABSTRACT = re.compile(r"abstract|summary", re.IGNORECASE)
_AFTER_REFERENCES = re.compile(r"appendi|annex|acknowledg", re.IGNORECASE)
_MOST_HEADING_WORDS, _MOST_CAPTION_WORDS = 25, 120
_MOST_QUOTED_PARAGRAPHS = 5
_QUOTATION_INDENT = 1.4
"""In ems."""


def assign(paragraphs: Sequence[Paragraph], size: float) -> list[Paragraph]:
    lines = [line for paragraph in paragraphs for line in paragraph.lines]
    typewritten = sum(line.fixed_width for line in lines) * 2 > len(lines)
    for paragraph in paragraphs:
        paragraph.role = _role(paragraph, size, typewritten)
    notes = _footnotes(paragraphs, size)
    _mark_quotations([p for p in paragraphs if id(p) not in notes])
    joined = _joined(paragraphs, notes, size)
    _mark_references([p for p in joined if id(p) not in notes], size)
    for paragraph in joined:
        first = paragraph.lines[0]
        if id(paragraph) in notes and _is_citation(paragraph.text):
            paragraph.role = "references"
        if id(paragraph) in notes and not first.noted and (mark := _NOTE.match(first.text)):
            paragraph.lines[0] = replace(first, text=first.text[mark.end() :])
        elif bullet := BULLET.match(first.text):
            paragraph.lines[0] = replace(first, text=f"- {first.text[bullet.end() :]}")
    return joined


def _role(paragraph: Paragraph, size: float, typewritten: bool) -> Role:
    lines, text = paragraph.lines, paragraph.text
    words = len(text.split())
    if all(line.cells > 2 for line in lines) and _small_share(text) < 0.7:
        return "table"
    if all(line.fixed_width for line in lines) and not typewritten and _small_share(text) < 0.7:
        return "code"
    if _CAPTION.match(text) and words <= _MOST_CAPTION_WORDS:
        # "Figure 2. The" may be where a sentence ended, in a paragraph from the page before.
        set_off = paragraph.size < 0.95 * size or words <= 2 * _MOST_HEADING_WORDS
        return "heading" if set_off else "prose"
    prominent = paragraph.size > 1.12 * size or all(line.bold for line in lines)
    sentence = text.endswith(".") and words > 6
    return "heading" if prominent and not sentence and words <= _MOST_HEADING_WORDS else "prose"


def _small_share(text: str) -> float:
    """Of the words. In prose four in five open with a small letter, and in a citation far fewer."""
    words = text.split()
    return sum(w[0].islower() and w.strip(".,;:").isalpha() for w in words) / len(words)


def _is_citation(text: str) -> bool:
    return bool(_DATED.search(text)) and _small_share(text) < 0.6


def _footnotes(paragraphs: Sequence[Paragraph], size: float) -> set[int]:
    """The ids of the paragraphs at the foot of a column, from the first that has a mark."""
    notes: set[int] = set()
    foot: list[Paragraph] | None = None
    for paragraph in reversed(paragraphs):
        first, small = paragraph.lines[0], paragraph.size < 0.95 * size
        foot = [] if paragraph.closes_column else foot
        if foot is None or not (small or first.noted) or paragraph.opens_column:
            foot = None
            continue
        foot.append(paragraph)
        if first.noted or (paragraph.role == "prose" and _NOTE.match(first.text)):
            notes.update(map(id, foot))
            foot = []
    return notes


def _indent(paragraph: Paragraph, line: int) -> float:
    return (paragraph.lines[line].left - paragraph.measure.left) / (paragraph.size or 1)


def _is_inset(paragraph: Paragraph) -> bool:
    """Whether every line is indented alike, but for a first line or an attribution."""
    indents = [_indent(paragraph, i) for i in range(len(paragraph.lines))]
    inner = indents[1:-1] if len(indents) > 3 else indents[:2]
    return min(indents) > _QUOTATION_INDENT and max(inner) - min(inner) < 0.5


def _mark_quotations(paragraphs: Sequence[Paragraph]) -> None:
    begun = False
    for before, paragraph in pairwise(paragraphs):
        # What is indented before any prose is an abstract, and under an item is the item's.
        begun = begun or (before.role == "prose" and closes(before.lines[-1]))
        listed = ITEM.match(paragraph.text) or (
            ITEM.match(before.text) and abs(before.lines[-1].left - paragraph.lines[0].left) < 2
        )
        if not begun or listed or _ABSTRACT.fullmatch(before.text) or paragraph.role != "prose":
            continue
        if not _is_inset(paragraph):
            continue
        if any(not closes(line) for line in paragraph.lines[:-1]):
            paragraph.role = "quotation"
        elif before.role == "quotation" and not paragraph.opens_column:
            # A quotation's last line or its source lies as close as its other lines do.
            step = paragraph.lines[0].baseline - before.lines[-1].baseline
            if paragraph.text[0] in "(\u2014\u2013" and step < 3 * paragraph.size:
                paragraph.role = "quotation"
    # Page after page of indented text is a layout.
    for quoted, group in groupby(paragraphs, key=lambda p: p.role == "quotation"):
        if quoted and len(run := list(group)) > _MOST_QUOTED_PARAGRAPHS:
            for paragraph in run:
                paragraph.role = "prose"


def _joined(paragraphs: Sequence[Paragraph], notes: set[int], size: float) -> list[Paragraph]:
    """Footnotes, captions and tables that interrupt a paragraph are put after it."""
    joined: list[Paragraph] = []
    # The last paragraph of the flow, and the last of its parts, which knows its column.
    whole = part = None
    interrupted = False
    for paragraph in paragraphs:
        if whole and part and id(paragraph) not in notes:
            broken = paragraph.opens_column or interrupted
            if broken and _continues(whole, part, paragraph):
                if whole.role != paragraph.role:
                    # One indented line at a page's foot looks like any first line.
                    whole.role = "quotation"
                whole.lines += paragraph.lines
                part, interrupted = paragraph, False
                continue
        joined.append(paragraph)
        interrupted = (
            id(paragraph) in notes
            or paragraph.role == "table"
            or (paragraph.role == "heading" and bool(_CAPTION.match(paragraph.text)))
            or bool(whole and paragraph.size < 0.9 * min(size, whole.lines[0].size))
        )
        if not interrupted:
            whole = part = paragraph
    return joined


def _continues(whole: Paragraph, part: Paragraph, paragraph: Paragraph) -> bool:
    above, line = part.lines[-1], paragraph.lines[0]
    roles = whole.role, paragraph.role
    if not set(roles) <= {"prose", "quotation"} or not same_size(above.size, line.size):
        return False
    if roles == ("prose", "quotation") and (len(whole.lines) > 1 or not _is_inset(part)):
        return False
    if roles == ("quotation", "prose") and (closes(above) or len(paragraph.lines) > 1):
        return False
    if runs_on(above, line):
        return True
    if ITEM.match(line.text) or REFERENCES.fullmatch(line.text):
        return False
    indented = paragraph.role == "prose" and _indent(paragraph, 0) > 0.7 + max(0, _indent(part, -1))
    label = len(paragraph.lines) == 1 and not closes(line)
    return is_full(above, line, part.measure) and not indented and not label


def _mark_references(paragraphs: Sequence[Paragraph], size: float) -> None:
    listing = in_entry = False
    for paragraph in paragraphs:
        text = paragraph.text
        if REFERENCES.fullmatch(text):
            listing, in_entry, paragraph.role = True, False, "references"
        elif paragraph.role == "heading" or _AFTER_REFERENCES.match(text):
            # "Primary sources" is a part of the list.
            listing = listing and paragraph.size < 1.12 * size and "sources" in text.lower()
        elif listing:
            # Prose under this heading, such as a note on each source, is still checked.
            words, small = len(text.split()), _small_share(text)
            dated = bool(_DATED.search(text))
            prose = small > 0.62 and (words > 45 or (not dated and (words > 12 or not in_entry)))
            in_entry = not prose and (in_entry or dated or small < 0.5)
            if in_entry:
                paragraph.role = "references"
