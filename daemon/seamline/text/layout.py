"""Cuts text into blocks, and tells prose from headings, code, tables, quotations and references.

A single line break inside a paragraph means nothing, since text may be wrapped at any width. So
a line opens a block only where wrapping is unlikely to have put it there.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from seamline.readers import contents
from seamline.text import Skip, labels
from seamline.text.mapped import Mapped

_FENCE = re.compile(r"^[ \t]*+(```|~~~)[`~]*+([^`\n]*)$", re.MULTILINE)
_LINE = re.compile(r"[^\n]*\n?")
_LANGUAGE = re.compile(r" ?[a-z][\w+#-]*\s*")
_HEADING = re.compile(r"\s*#{1,6} ")
_ITEM = re.compile(r"\s*(?:[-*+]|\d{1,2}[.)])[ \t]+(?=\S)")
_QUOTED = re.compile(r"\s*>(?![=\d])")
_QUOTE_MARKS = re.compile(r"^(?:[ \t]*+>)++ ?", re.MULTILINE)
_TABLE_ROW = re.compile(r"\s*\|.*\|\s*$|[^|]*(?: \| [^|]*){2,}$|\s*\S[^\t]*(?:\t[^\t]+){2,}$")
_RULE = re.compile(r"\s*(?:[-=*_~][ \t]*){3,}$")
_CLOSES = re.compile(r"""[.!?:]["')\]*_]{0,3}\s*$""")
_CODE = re.compile(
    r"[{}]\s*$|[)\]];\s*$|^\s*(?:[\w.\[\]]+ ){1,3}[-+*/:]?= \S|^\s*[\w.]+\(.*\):?\s*$"
    r"|^\s*(?:(?:def|class) \w+.*:|import [\w.]+;?|from [\w.]+ import .*|(?:else|try):)\s*$"
    r"|^\s*(?:#include|>>> |\$ \w|</?[a-z][^>]*>\s*$)"
    r"|^\s+(?:return\b|(?:if|elif|for|while|with) .*:\s*$)"
)
_REFERENCES = re.compile(
    r"[\s#*]*(?:references?|bibliography|works cited|sources|citations)[\s:*]*$", re.IGNORECASE
)
_DATED = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?://|\bdoi\b|\bn\.d\.", re.IGNORECASE)
_AUTHOR_FIRST = re.compile(r"(?:\[\d+\] |\^ )?[A-Z][\w'-]+, [A-Z]\.[ ,A-Z(]")
# Headings, rows and lines of code are short. The bound keeps their patterns quick on any input.
_LONGEST_SPECIAL_LINE = 1000
_LONGEST_HEADING = 200

_Kind = Literal["blank", "heading", "item", "quotation", "table", "text"]


@dataclass(frozen=True)
class Block:
    text: Mapped
    skipped: Skip | None = None
    item: bool = False
    """An item of a list is prose, however much it looks like a heading."""


def of_plain_text(text: Mapped, quotations: bool = False) -> list[Block]:
    """The blocks of `text` in order, none of them empty."""
    found: list[Block] = []
    done = 0
    for start, end in _fenced(text.text):
        found += _paragraphs(text.slice(done, start))
        found.append(Block(text.slice(start, done := end).strip(), "code"))
    found += _paragraphs(text.slice(done, len(text.text)))
    blocks = _refined(text, found)
    return [part for block in blocks for part in _unquoted(block)] if quotations else blocks


def _unquoted(block: Block) -> list[Block]:
    if block.skipped != "quotation":
        return [block]
    return of_plain_text(block.text.sub(_QUOTE_MARKS, ""))


def of_document(text: Mapped, read: Sequence[contents.Block], quotations: bool) -> list[Block]:
    """A reader's blocks. Only those that it left as prose are looked at again."""
    if quotations:
        read = [replace(b, role="prose") if b.role == "quotation" else b for b in read]
    found = [
        Block(part, None if block.role == "prose" else block.role)
        for block in read
        if (part := text.within(block.start, block.end).strip()).text
    ]
    return _refined(text, [_without_marker(block) for block in found])


def _refined(text: Mapped, found: Sequence[Block]) -> list[Block]:
    whole = _mark_references(_unscattered(text, found))
    parts = [part for block in whole for part in _without_title(block)]
    return list(_rejoined(text, _mark_labels(parts)))


def _unscattered(text: Mapped, found: Iterable[Block]) -> Iterator[Block]:
    """Mend prose that has a word or a few to a paragraph, before its names pass for headings."""
    for scattered, group in groupby(found, _is_fragment):
        run = list(group)
        small = sum(block.text.text[:1].islower() for block in run)
        if scattered and small > max(labels.MOST_IN_A_ROW, len(run) // 2):
            yield _joined(text, run)
        else:
            yield from run


def _is_fragment(block: Block) -> bool:
    return not (block.skipped or block.item) and len(block.text.text.split(None, 4)) <= 4


def _joined(text: Mapped, run: Sequence[Block]) -> Block:
    if len(run) == 1:
        return run[0]
    return Block(text.within(run[0].text.span()[0], run[-1].text.span()[1]))


def _fenced(text: str) -> Iterator[tuple[int, int]]:
    """A fence that is never closed hides nothing."""
    opening: re.Match[str] | None = None
    for fence in _FENCE.finditer(text):
        if opening and fence[1] == opening[1]:
            inside = text[opening.end() : fence.start()]
            if opening[1] == "```" or _LANGUAGE.fullmatch(opening[2]) or _is_code(inside):
                yield opening.start(), fence.end()
                opening = None
            else:
                # Tildes around prose are scene breaks.
                opening = fence
        elif not opening or opening[1] == "~~~":
            opening = fence


def _paragraphs(text: Mapped) -> Iterator[Block]:
    for (_, kind), group in groupby(_lines(text.text), key=lambda line: line[:2]):
        lines = [line for _, _, line in group]
        if kind == "blank":
            continue
        block = text.slice(lines[0].start(), lines[-1].end()).strip()
        if kind == "quotation" or kind == "table":
            yield Block(block, kind)
        elif kind == "heading" and len(block.text) <= _LONGEST_HEADING:
            yield Block(block, "heading")
        else:
            yield _without_marker(Block(block, "code" if _is_code(block.text) else None))


def _without_marker(block: Block) -> Block:
    if block.skipped or not (marker := _ITEM.match(block.text.text)):
        return block
    rest = block.text.slice(marker.end(), len(block.text.text))
    # "2. Related Work" is a numbered heading.
    numbered = marker[0][0].isdigit() and _is_short(rest.text) and labels.is_title(rest.text)
    return Block(rest, item=not numbered)


def _is_code(text: str) -> bool:
    lines = [line for line in text.split("\n") if line.strip()]
    return sum(bool(_CODE.search(line)) for line in lines if _may_be_data(line)) * 2 > len(lines)


def _without_title(block: Block) -> Iterator[Block]:
    text = block.text
    if not (block.skipped or block.item):
        lines = text.text.split("\n", labels.MOST_IN_A_ROW + 1)
        if count := labels.opening_lines(lines):
            cut = len("\n".join(lines[:count]))
            yield Block(text.slice(0, cut).strip(), "heading")
            block = Block(text.slice(cut, len(text.text)).strip())
    yield block


def _mark_labels(found: Sequence[Block]) -> Iterator[Block]:
    texts = ["" if block.skipped or block.item else block.text.text for block in found]
    for block, label, following in zip(found, labels.find(texts), [*texts[1:], ""], strict=False):
        heading = label and not _runs_on(block.text.text, following)
        yield replace(block, skipped="heading") if heading else block


def _runs_on(text: str, following: str) -> bool:
    return following[:1].islower() and not _CLOSES.search(text[-8:])


def _rejoined(text: Mapped, found: Iterable[Block]) -> Iterator[Block]:
    """Mend sentences that were broken into paragraphs, as double-spaced lines are."""
    runs: list[list[Block]] = []
    for block in found:
        last = runs[-1][-1] if runs else block
        prose = not (block.skipped or block.item or last.skipped or last.item)
        before, after = last.text.text, block.text.text
        one_word = not _CLOSES.search(before[-8:]) and len(before.split(None, 1)) == 1
        if runs and prose and (one_word or _runs_on(before, after)):
            runs[-1].append(block)
        else:
            runs.append([block])
    return (_joined(text, run) for run in runs)


def _is_short(line: str) -> bool:
    return len(line) <= _LONGEST_SPECIAL_LINE


def _may_be_data(line: str) -> bool:
    """A paragraph may open with "N = 56" or hold a few bars, but it ends as a sentence does."""
    return _is_short(line) and not (len(line) > 200 and line.rstrip().endswith((".", "!", "?")))


def _lines(text: str) -> Iterator[tuple[int, _Kind, re.Match[str]]]:
    """Each line, with the number and kind of the block that it belongs to."""
    number, closed = 0, True
    kind: _Kind = "blank"
    for match in _LINE.finditer(text):
        line = match[0].rstrip()
        before = kind
        if not line or (_is_short(line) and _RULE.match(line)):
            kind = "blank"
        elif _HEADING.match(line) or (closed and _is_short(line) and _REFERENCES.match(line)):
            kind = "heading"
            number += 1
        elif _QUOTED.match(line) and (closed or before == "quotation"):
            kind = "quotation"
        elif _ITEM.match(line) and (closed or before == "item"):
            kind = "item"
            number += 1
        elif _may_be_data(line) and _TABLE_ROW.match(line):
            kind = "table"
        elif before != "item" and (closed or before != "quotation"):
            kind = "text"
        number += kind != before
        closed = kind in ("blank", "heading", "table") or bool(_CLOSES.search(line[-8:]))
        yield number, kind, match


def _mark_references(paragraphs: Iterable[Block]) -> Iterator[Block]:
    listing = False
    for block in paragraphs:
        text = block.text.text
        heading = _is_short(text) and bool(_REFERENCES.match(text))
        listing = heading or ((listing or bool(_AUTHOR_FIRST.match(text))) and _is_citation(text))
        listed = listing and block.skipped in (None, "heading")
        yield Block(block.text, "references") if listed else block


def _is_citation(text: str) -> bool:
    # In prose four words in five open with a small letter; in a citation, names and numbers do.
    words = text.split()
    return bool(_DATED.search(text)) and sum(w[0].islower() for w in words) < 0.65 * len(words)
