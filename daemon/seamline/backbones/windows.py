"""Covers a text of any length with overlapping windows of whole sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate


@dataclass(frozen=True)
class Reach:
    """In tokens: the size of a window, and how much of it is only context on each side."""

    size: int
    before: int
    after: int


@dataclass(frozen=True)
class Window:
    """Sentences `[start, end)` are read, and `[first, last)` of them are scored."""

    start: int
    first: int
    last: int
    end: int

    @property
    def scored(self) -> slice:
        """The scored sentences' place among those that are read."""
        return slice(self.first - self.start, self.last - self.start)


def plan(lengths: Sequence[int], reach: Reach) -> list[Window]:
    """Every sentence is scored once. Only a sentence longer than `reach.size` exceeds it.

    Windows are laid from the left, so a text that grows at its end keeps all but its last one.
    """
    offsets = [0, *accumulate(lengths)]
    count, first, windows = len(lengths), 0, []
    while first < count:
        start = first
        while (
            start > 0
            and offsets[first] - offsets[start] < reach.before
            and offsets[first + 1] - offsets[start - 1] <= reach.size
        ):
            start -= 1
        end = first + 1
        while end < count and offsets[end + 1] - offsets[start] <= reach.size:
            end += 1
        last = end
        while end < count and last > first + 1 and offsets[end] - offsets[last] < reach.after:
            last -= 1
        windows.append(Window(start, first, last, end))
        first = last
    return windows
