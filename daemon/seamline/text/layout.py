"""Cuts text into blocks, and tells prose from code, tables, quotations and reference lists.

A single line break inside a paragraph means nothing, since text may be wrapped at any width. So
a line opens a block only where wrapping is unlikely to have put it there.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from seamline.text import Skip
from seamline.text.mapped import Mapped

_FENCE = re.compile(r"^[ \t]*(```|~~~)[^`\n]*$", re.MULTILINE)
_LINE = re.compile(r"[^\n]*\n?")
_HEADING = re.compile(r"\s*#{1,6} ")
_ITEM = re.compile(r"\s*(?:[-*+]|\d{1,2}[.)])[ \t]+(?=\S)")
_QUOTED = re.compile(r"\s*>(?![=\d])")
_TABLE_ROW = re.compile(r"\s*\|.*\|\s*$|[^|]*(?: \| [^|]*){2,}$|\s*\S[^\t]*(?:\t[^\t]+){2,}$")
_RULE = re.compile(r"\s*(?:[-=*_][ \t]*){3,}$")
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

_Kind = Literal["blank", "heading", "item", "quotation", "table", "text"]


@dataclass(frozen=True)
class Block:
    text: Mapped
    skipped: Skip | None = None


def blocks(text: Mapped) -> Iterator[Block]:
    """Yield the blocks of `text` in order, none of them empty."""
    done = 0
    fences = list(_FENCE.finditer(text.text))
    # A fence that is never closed hides nothing.
    for opening, closing in zip(fences[::2], fences[1::2], strict=False):
        yield from _mark_references(_paragraphs(text.slice(done, opening.start())))
        done = closing.end()
        yield Block(text.slice(opening.start(), done).strip(), "code")
    yield from _mark_references(_paragraphs(text.slice(done, len(text.text))))


def _paragraphs(text: Mapped) -> Iterator[Block]:
    for (_, kind), group in groupby(_lines(text.text), key=lambda line: line[:2]):
        lines = [line for _, _, line in group]
        if kind == "blank":
            continue
        start = lines[0].start()
        if kind == "item" and (marker := _ITEM.match(lines[0][0])):
            start += marker.end()
        block = text.slice(start, lines[-1].end()).strip()
        if kind == "quotation" or kind == "table":
            yield Block(block, kind)
        else:
            code = sum(bool(_CODE.search(line[0])) for line in lines if _may_be_data(line[0]))
            yield Block(block, "code" if code * 2 > len(lines) else None)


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


def _mark_references(paragraphs: Iterator[Block]) -> Iterator[Block]:
    listing = False
    for block in paragraphs:
        text = block.text.text
        heading = _is_short(text) and bool(_REFERENCES.match(text))
        listing = heading or ((listing or bool(_AUTHOR_FIRST.match(text))) and _is_citation(text))
        yield Block(block.text, "references") if listing and not block.skipped else block


def _is_citation(text: str) -> bool:
    # In prose four words in five open with a small letter; in a citation, names and numbers do.
    words = text.split()
    return bool(_DATED.search(text)) and sum(w[0].islower() for w in words) < 0.65 * len(words)
