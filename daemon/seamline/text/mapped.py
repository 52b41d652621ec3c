"""A string that remembers where each of its characters stood in the original."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Mapped:
    """`text[i]` came from `original[starts[i]:ends[i]]`. Both arrays never decrease."""

    text: str
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]

    @classmethod
    def of(cls, original: str) -> "Mapped":
        starts = np.arange(len(original), dtype=np.int32)
        return cls(original, starts, starts + 1)

    def slice(self, start: int, end: int) -> "Mapped":
        return Mapped(self.text[start:end], self.starts[start:end], self.ends[start:end])

    def within(self, start: int, end: int) -> "Mapped":
        """What came from `[start, end)` of the original."""
        first, last = self.starts.searchsorted(np.array([start, end], np.int32))
        return self.slice(first, last)

    def span(self) -> tuple[int, int]:
        """The stretch of the original that this text, which must not be empty, came from."""
        return int(self.starts[0]), int(self.ends[-1])

    def strip(self) -> "Mapped":
        end = len(self.text.rstrip())
        return self.slice(end - len(self.text[:end].lstrip()), end)

    def sub(
        self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]
    ) -> "Mapped":
        """Replace each match, which must not be empty.

        A replacement of the same length keeps its place character by character. In any other,
        every character stands for the whole match.
        """
        pieces: list[str] = []
        starts: list[NDArray[np.int32]] = []
        ends: list[NDArray[np.int32]] = []
        copied = mapped = 0
        for match in pattern.finditer(self.text):
            new = replacement if isinstance(replacement, str) else replacement(match)
            first, last = match.span()
            pieces += [self.text[copied:first], new]
            copied = last
            if len(new) != last - first:
                starts += [
                    self.starts[mapped:first],
                    self.starts[first : first + 1].repeat(len(new)),
                ]
                ends += [self.ends[mapped:first], self.ends[last - 1 : last].repeat(len(new))]
                mapped = last
        if not pieces:
            return self
        return Mapped(
            "".join(pieces) + self.text[copied:],
            np.concatenate([*starts, self.starts[mapped:]]),
            np.concatenate([*ends, self.ends[mapped:]]),
        )
