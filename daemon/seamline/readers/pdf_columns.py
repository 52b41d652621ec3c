"""Cuts a page into columns, in the order in which they are read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

from seamline.readers.pdf_lines import GUTTER, Line, body_size, rows

_MOST_CUTS, _MOST_EDGES, _LONGEST_RIVER = 6, 8, 5
_FEWEST_CHARACTERS = 18
"""In a line of a column of prose."""

Rows = Sequence[Sequence[Line]]


@dataclass(frozen=True)
class _Cut:
    """A gutter that ends at `x`, beside the rows from `start` to `end`."""

    characters: int
    x: float
    start: int
    end: int


def split(lines: Sequence[Line], cuts: int = _MOST_CUTS) -> list[list[Line]]:
    if not lines:
        return []
    found = rows(lines)
    cut = max(_cuts(found), key=lambda cut: cut.characters, default=None) if cuts else None
    if cut is None:
        return [[_whole(row) for row in found]]
    parts = [found[: cut.start], *_sides(found[cut.start : cut.end], cut.x), found[cut.end :]]
    return [c for part in parts for c in split([line for row in part for line in row], cuts - 1)]


def _sides(found: Rows, x: float) -> tuple[Rows, Rows]:
    return (
        [side for row in found if (side := [line for line in row if line.left < x])],
        [side for row in found if (side := [line for line in row if line.left >= x])],
    )


def _cuts(found: Rows) -> Iterator[_Cut]:
    lines = [line for row in found for line in row]
    size, margin = body_size(lines), min(line.left for line in lines)
    edges: Counter[int] = Counter()
    for line in lines:
        if line.left > margin + 3 * size:
            edges[round(line.left)] += len(line.text)
    for edge, _ in edges.most_common(_MOST_EDGES):
        x, end = edge - 0.2 * size - 0.5, 0
        clear = [not any(a.left < x < a.right + (GUTTER - 0.3) * size for a in r) for r in found]
        for is_clear, group in groupby(clear):
            start, end = end, end + len(list(group))
            if not is_clear or _is_river(found, start, end):
                continue
            last = _foot(found, start, end, x, size)
            left, right = _sides(found[start:last], x)
            if left and right and _are_columns(left, right, size):
                yield _Cut(min(_characters(left), _characters(right)), x, start, last)


def _is_river(found: Rows, start: int, end: int) -> bool:
    """Whether the gap is only the stretched spaces of a few justified lines, one above another."""
    if not 1 < end - start <= _LONGEST_RIVER:
        return end - start == 1
    spacing = median(b[0].baseline - a[0].baseline for a, b in pairwise(found[start:end]))
    ends = [at for at in (start, end) if 0 < at < len(found)]
    return any(found[at][0].baseline - found[at - 1][0].baseline < 1.1 * spacing for at in ends)


def _foot(found: Rows, start: int, end: int, x: float, size: float) -> int:
    """Leave out a short heading under the columns that belongs to the wide text after it."""
    if end < len(found) and end - start > 2 and found[end - 1][-1].left < x:
        above, own, below = (found[i][0].baseline for i in (end - 2, end - 1, end))
        if own - above > max(1.8 * size, below - own):
            return end - 1
    return end


def _characters(side: Rows) -> int:
    return sum(len(line.text) for row in side for line in row)


def _are_columns(left: Rows, right: Rows, size: float) -> bool:
    """Prose on one side, and on the other more than the bullets or numbers of a list."""
    beside = left[0][0].baseline - size < right[-1][0].baseline
    beside = beside and right[0][0].baseline < left[-1][0].baseline + size
    wide = max(row[-1].right - row[0].left for row in left) > 3 * size
    if not (beside and wide):
        return False
    if len(right) < 3:
        # A stretched space in justified text is no gutter.
        gutter = min(row[0].left for row in right) - max(row[-1].right for row in left)
        return len(left) > 4 and gutter > size and _is_prose(left)
    return _is_prose(left) or _is_prose(right)


def _is_prose(side: Rows) -> bool:
    return len(side) > 2 and median(map(_running_length, side)) >= _FEWEST_CHARACTERS


def _running_length(row: Sequence[Line]) -> int:
    """A row of a table is cut into cells, but so is a narrow line when it is justified."""
    lengths = [len(line.text) for line in row]
    justified = all(line.text[0].islower() for line in row[1:])
    return sum(lengths) + len(row) if justified else max(lengths)


def _whole(row: Sequence[Line]) -> Line:
    if len(row) == 1:
        return row[0]
    main = max(row, key=lambda line: len(line.text))
    gaps = [(b.left - a.right) / (main.size or 1) for a, b in pairwise(row)]
    # Justification stretches every space alike.
    justified = max(gaps) - min(gaps) < 0.1 and not any(" " in line.text for line in row)
    return replace(
        main,
        text=" ".join(line.text for line in row),
        left=row[0].left,
        right=max(line.right for line in row),
        noted=row[0].noted,
        cells=1 if justified and max(gaps) < 5 else 1 + sum(gap > 1.5 for gap in gaps),
    )
