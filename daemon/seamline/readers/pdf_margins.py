"""Removes line numbers, page numbers, and running headers and footers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from seamline.readers.pdf_lines import Line, Page, rows

_NUMBER = re.compile(r"[0-9]{1,5}")
_PAGE_NUMBER = re.compile(
    r"[-\u2013\u2014\[(| ]*(?:(?i:page|p\.) ?)?(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
    r"(?: ?(?:of|/) ?\d{1,4})?[-\u2013\u2014\])| ]*|\d{1,4} \| P ?a ?g ?e"
)
_ENDS_A_SENTENCE = re.compile(r"""[.!?]["'\u201d\u2019)]?$""")
_MOST_ROWS, _MOST_WORDS = 3, 15
# These are shares of the page's height. Word sets its headers at 0.06, and its text from 0.1.
_NARROW_MARGIN, _MARGIN, _WIDEST_MARGIN = 0.068, 0.075, 0.2


@dataclass(frozen=True)
class _Row:
    """One of the first or last on its page."""

    lines: list[Line]
    text: str
    depth: float
    """Its distance from the page's edge, as a share of the height."""
    apart: bool
    """Whether more than a line's spacing lies between it and the body."""

    @property
    def place(self) -> int:
        return round(self.lines[0].baseline / 4)

    @property
    def wording(self) -> str:
        return re.sub(r"\d+", "#", self.text)

    @property
    def is_prose(self) -> bool:
        words = self.text.split()
        wordy = len(words) > 8 or self.text[0].islower() or self.text.endswith(".")
        return wordy and sum(word[0].islower() for word in words) * 2 > len(words)


def clear(pages: Sequence[Page], size: float) -> None:
    _drop(pages, list(_line_numbers(pages)))
    edges = [edge for page in pages for edge in _edges(page, size)]
    # On a page of few lines, a row is in both edges.
    printed = {(row.wording, row.place, row.lines[0].page) for edge in edges for row in edge}
    pages_with = Counter(key[:2] for key in printed)

    def repeats(row: _Row) -> bool:
        count = sum(pages_with[row.wording, row.place + shift] for shift in (-1, 0, 1))
        short = len(row.text.split()) <= 8 and not _ENDS_A_SENTENCE.search(row.text)
        outside = row.depth < _WIDEST_MARGIN if row.apart else short and row.depth < _MARGIN
        if row.is_prose and row.lines[0].size > 0.95 * size and row.depth > _NARROW_MARGIN:
            return False
        # "Question 1" and "Question 2" head their pages, but in larger type.
        return count > 1 and outside and (row.lines[0].size < 1.1 * size or row.depth < _MARGIN)

    places = {row.place for edge in edges for row in edge[:1] if row.apart and repeats(row)}
    running: list[Line] = []
    for edge in edges:
        for row in edge:
            numbered = _PAGE_NUMBER.fullmatch(row.text) and (row is edge[0] or row.apart)
            if not (numbered or repeats(row) or _stands_alone(row, size, row.place in places)):
                break
            running += row.lines
    _drop(pages, running)


def _stands_alone(row: _Row, size: float, usual_place: bool) -> bool:
    """Whether it is a header or footer that is printed only once, as a short paper's is."""
    first, words = row.lines[0], row.text.split()
    if len(words) > _MOST_WORDS or first.size > 1.05 * size or _ENDS_A_SENTENCE.search(row.text):
        return False
    numbered = str(first.page) in (words[0], words[-1])
    if not row.apart:
        # Double spacing leaves no more room under "Smith 1" than under any line.
        return numbered and len(words) <= 3 and row.depth < _MARGIN
    later = first.page > 1 and not first.bold and row.depth < _NARROW_MARGIN
    marked = first.size < 0.95 * size or ((numbered or later) and not row.is_prose)
    return marked and (row.depth < _MARGIN or (usual_place and numbered))


def _drop(pages: Sequence[Page], lines: Sequence[Line]) -> None:
    dropped = set(lines)
    for page in pages:
        page.lines = [line for line in page.lines if line not in dropped]


def _edges(page: Page, size: float) -> Iterator[list[_Row]]:
    """The top rows from the top down, and the bottom rows from the bottom up."""
    found = rows(page.lines)
    steps = [below[0].baseline - above[0].baseline for above, below in pairwise(found)]
    spacing = min(median(steps), 2.6 * size) if len(steps) > 3 else 1.5 * size
    for order, gaps, edge in ((found, steps, page.top), (found[::-1], steps[::-1], page.bottom)):
        gaps = gaps[:_MOST_ROWS] or [float("inf")]
        outside = next((i + 1 for i in reversed(range(len(gaps))) if gaps[i] > 1.15 * spacing), 0)
        depths = [abs(r[0].baseline - edge) / max(page.bottom - page.top, 1) for r in order[:3]]
        yield [
            _Row(row, " ".join(line.text for line in row), depth, i < outside)
            for i, (row, depth) in enumerate(zip(order, depths, strict=False))
        ]


def _line_numbers(pages: Sequence[Page]) -> Iterator[Line]:
    """Numbers that count up in a strip of the page which the text leaves free."""
    numbers = [line for page in pages for line in page.lines if _NUMBER.fullmatch(line.text)]
    strips: list[list[Line]] = []
    for line in sorted(numbers, key=lambda line: line.left):
        if not strips or line.left > strips[-1][-1].right:
            strips.append([])
        strips[-1].append(line)
    for strip in sorted(strips, key=len, reverse=True)[:6]:
        strip.sort(key=lambda line: (line.page, line.baseline))
        steps = Counter(int(b.text) - int(a.text) for a, b in pairwise(strip))
        if len(strip) < 3 or max(steps[step] for step in (1, 2, 5, 10)) < 0.6 * (len(strip) - 1):
            continue
        by_page: dict[int, list[Line]] = defaultdict(list)
        for line in strip:
            by_page[line.page].append(line)
        for number, found in by_page.items():
            middle = median((line.left + line.right) / 2 for line in found)
            lines = pages[number - 1].lines
            crossing = sum(x.left < middle < x.right for x in lines if not x.text.isdigit())
            if crossing <= max(2, len(found) / 4):
                yield from found
