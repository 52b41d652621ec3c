"""Gathers each column's lines into paragraphs, by spacing, indents and where lines stop."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_low

from seamline.readers.contents import Role
from seamline.readers.pdf_lines import Line

BULLET = re.compile(r"[•◦▪■●○‣·*]\s*(?=[^\s*])")
ITEM = re.compile(rf"{BULLET.pattern}|(?:[-\u2013]|\(?(?:\d{{1,2}}|[a-z])[.)]|\[\d{{1,3}}\]) ")
REFERENCES = re.compile(
    r"(?:[\dIVX]{1,4}\.? )?(?:references?(?: list| cited)?|(?:selected |annotated )?bibliography"
    r"|works? (?:cited|consulted)|literature cited|sources|citations):?",
    re.IGNORECASE,
)
_CLOSES = re.compile(r"""[.!?:…]["'\u201d\u2019)\]]{0,3}(?: ?\[[\d, ]+\])?$""")
_INDENT = 0.7
"""The least that counts, in ems."""


@dataclass(frozen=True)
class Measure:
    """Where a column's lines begin and end."""

    left: float = 0
    right: float = 0
    reach: float = 0
    """A line was ended by its writer if, with the next word, it would have stopped before this."""


@dataclass
class Paragraph:
    lines: list[Line]
    measure: Measure = field(default_factory=Measure)
    role: Role = "prose"
    opens_column: bool = False
    closes_column: bool = False

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        return median_low(line.size for line in self.lines)


def closes(line: Line) -> bool:
    return bool(_CLOSES.search(line.text[-20:]))


def runs_on(above: Line, line: Line) -> bool:
    return line.text[0].islower() and not closes(above) and not ITEM.match(line.text)


def same_size(a: float, b: float) -> bool:
    return abs(a - b) <= 0.07 * max(a, b)


def is_full(above: Line, line: Line, measure: Measure) -> bool:
    """Whether the first word of `line` had no room on `above`."""
    if not closes(above):
        return above.right + _first_word(line) > measure.left + 0.75 * (
            measure.right - measure.left
        )
    return above.right + _first_word(line) > measure.reach - line.size


def find(columns: Sequence[Sequence[Line]], size: float) -> list[Paragraph]:
    spacing = _spacing(columns, size)
    # A last page may have no full line, so its width is that of others with the same margin.
    widest: dict[tuple[int, int], float] = {}
    for column in columns:
        key = column[0].page, round(_margin(column))
        widest[key] = max(widest.get(key, column[0].right), *(line.right for line in column))
    paragraphs: list[Paragraph] = []
    for column in columns:
        page, left = column[0].page, _margin(column)
        right = widest.get((page - 1, round(left)), widest[page, round(left)])
        found = list(_paragraphs(column, _measure(column, left, right), spacing))
        found[0].opens_column = found[-1].closes_column = True
        paragraphs += found
    return paragraphs


def _first_word(line: Line) -> float:
    return (len(line.text.split(" ", 1)[0]) + 1) * line.width / len(line.text)


def _margin(column: Sequence[Line]) -> float:
    """Headings may stand out into the margin, so it is where the long lines start."""
    longest = max(line.width for line in column)
    return min(line.left for line in column if line.width >= min(longest, 0.7 * longest))


def _measure(column: Sequence[Line], left: float, usual_right: float) -> Measure:
    right = max(line.right for line in column)
    reaches = sorted(a.right + _first_word(b) for a, b in pairwise(column) if runs_on(a, b))
    if not reaches:
        # With no wrapped line to go by, the column is at least as wide as a narrow one.
        right = max(right, usual_right, left + 15 * column[0].size)
        return Measure(left, right, right)
    right = min(right, reaches[-1])
    return Measure(left, right, min(right, reaches[len(reaches) // 10]))


def _spacing(columns: Sequence[Sequence[Line]], size: float) -> dict[float, float]:
    """For each size of type, the usual distance between the lines of a paragraph."""
    steps: dict[float, Counter[int]] = {}
    for column in columns:
        for above, line in pairwise(column):
            if runs_on(above, line):
                steps.setdefault(line.size, Counter())[round(line.baseline - above.baseline)] += 1
    return {size: 1.5 * size} | {key: found.most_common(1)[0][0] for key, found in steps.items()}


def _paragraphs(
    column: Sequence[Line], measure: Measure, spacing: dict[float, float]
) -> Iterator[Paragraph]:
    lines = [column[0]]
    for line, following in zip(column[1:], [*column[2:], None], strict=False):
        if _opens(lines, line, following, measure, spacing.get(line.size, 1.5 * line.size)):
            yield Paragraph(lines, measure)
            lines = []
        lines.append(line)
    yield Paragraph(lines, measure)


def _opens(
    lines: Sequence[Line], line: Line, following: Line | None, measure: Measure, spacing: float
) -> bool:
    """Whether `line` opens a new paragraph after `lines`."""
    above = lines[-1]
    step, shift = line.baseline - above.baseline, (line.left - above.left) / (line.size or 1)
    if len(lines) > 1:
        spacing = above.baseline - lines[-2].baseline
    spaced = step > 1.15 * spacing + 1
    if (above.cells > 2) != (line.cells > 2) and not (runs_on(above, line) and not spaced):
        return True
    if line.cells > 2 and above.cells > 2:
        return False
    if line.noted or BULLET.match(line.text):
        return True
    # A path or an address that fills a line may be in smaller type.
    inline = runs_on(above, line) or (above.fixed_width != line.fixed_width and not closes(above))
    if not same_size(above.size, line.size) and (spaced or not inline):
        return True
    if any(REFERENCES.fullmatch(each.text) and each.text[0].isupper() for each in (above, line)):
        return True
    if runs_on(above, line):
        # Text after a displayed quotation may go on in the middle of a sentence.
        return spaced and (step > 3 * line.size or (len(lines) > 1 and abs(shift) > _INDENT))
    inset = min(lines[0].left, above.left) - measure.left
    indented = inset > _INDENT * line.size
    narrowed = measure
    if indented and abs(shift) < _INDENT and (len(lines) > 1 or not closes(above)):
        # A quotation may be indented on the right too.
        right = max(measure.right - inset, *(each.right for each in lines[-5:]))
        narrowed = Measure(above.left, right, min(right, measure.reach))
    if spaced or not is_full(above, line, narrowed):
        return True
    if above.bold != line.bold and (closes(above) or len(lines) < 3):
        return True
    if shift < -_INDENT:
        return len(lines) > 1
    if not closes(above):
        return False
    if ITEM.match(line.text):
        return True
    if shift > _INDENT:
        return not (len(lines) == 1 and ITEM.match(above.text))
    # A short line that is no sentence's end is a heading, and one that is indented like the
    # line above it is a first line if the next goes back to the margin.
    heading = not closes(line) and not is_full(line, following or line, measure)
    back = following is None or following.left < line.left - _INDENT * line.size
    first = indented and back and (len(lines) == 1 or not closes(line))
    return (heading or first) and not line.text.endswith(")")
