"""Finds the words in a text that are not its writer's: an assignment, or a template.

Texts are compared by their runs of five words (shingles), whatever their case, punctuation and
line breaks, so a prompt is still found after a word of it has been changed.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

SHINGLE_WORDS = 5
# Up to three writers who hand in the same text are not excused, however small the class.
_FEWEST_HOLDERS = 4
# A text with fewer other words than this is a copy of the passage, and not an answer to it.
_FEWEST_OWN_WORDS = 30
# Essays on one subject share shorter phrases by chance.
_SHORTEST_PASSAGE = 12

_WORD = re.compile(r"[^\W_]+(?:[\u00ad\u0300-\u036f]+[^\W_]*)*")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Hashes = NDArray[np.uint64]
Flags = NDArray[np.bool_]


def shingles(text: str) -> Hashes:
    """One for each word that has enough others after it. They hold within one process."""
    plain = (unicodedata.normalize("NFKC", word).casefold() for word in _WORD.findall(text))
    words = np.array([hash(word.replace("\u00ad", "")) for word in plain], np.int64).view(np.uint64)
    found = np.zeros(max(len(words) - SHINGLE_WORDS + 1, 0), np.uint64)
    for place in range(SHINGLE_WORDS):
        found = found * _MULTIPLIER + words[place : place + len(found)]
    return found


class Template:
    def __init__(self, texts: Iterable[str]) -> None:
        self._shingles = np.unique(np.concatenate([shingles(text) for text in ("", *texts)]))

    def spans(self, text: str) -> tuple[tuple[int, int], ...]:
        """Where `text` repeats it."""
        if not len(self._shingles):
            return ()
        return tuple(_spans(text, _covered(_among(shingles(text), self._shingles))))

    def covers(self, text: str) -> bool:
        """Whether too little of `text` is left over to be a passage."""
        left = ~_covered(_among(shingles(text), self._shingles))
        return bool(left.sum() < _SHORTEST_PASSAGE)


def shared_passages(texts: Sequence[str]) -> dict[str, int]:
    """The passages that stand in more than half of the texts, and in how many."""
    if len(texts) < _FEWEST_HOLDERS:
        return {}
    everyone = [shingles(text) for text in texts]
    needed = max(len(texts) // 2 + 1, _FEWEST_HOLDERS)
    common = _held_by(needed, everyone)
    answers = [h for h in everyone if (~_covered(_among(h, common))).sum() >= _FEWEST_OWN_WORDS]
    if not len(common := _held_by(needed, answers)):
        return {}
    candidates = {
        text[start:end] + text[end : end + 1].strip()
        for text, hashes in zip(texts, everyone, strict=True)
        for start, end in _spans(text, _covered(_among(hashes, common)), _SHORTEST_PASSAGE)
    }
    found, listed = {}, set[int]()
    for passage in sorted(candidates, key=lambda passage: (-len(passage), passage)):
        own = np.unique(shingles(passage))
        # Most candidates are the same passage, with a word more or less at an end.
        if len(set(own.tolist()) - listed) * 2 > len(own):
            listed.update(own.tolist())
            holders = sum(_among(hashes, own).sum() * 2 > len(own) for hashes in everyone)
            found[passage] = int(holders)
    return found


def _held_by(needed: int, texts: Sequence[Hashes]) -> Hashes:
    once_a_text = np.concatenate([shingles(""), *map(np.unique, texts)])
    values, counts = np.unique(once_a_text, return_counts=True)
    return values[counts >= needed]


def _among(hashes: Hashes, ordered: Hashes) -> Flags:
    return ordered.searchsorted(hashes, "right") > ordered.searchsorted(hashes)


def _covered(matches: Flags) -> Flags:
    """For each word, whether it is in a shingle that matches."""
    return np.convolve(matches, np.ones(SHINGLE_WORDS)) > 0 if len(matches) else matches


def _spans(text: str, covered: Flags, shortest: int = 1) -> Iterator[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(covered, prepend=False, append=False)).reshape(-1, 2)
    places = [word.span() for word in _WORD.finditer(text)] if len(edges) else []
    for first, end in edges:
        if end - first >= shortest:
            yield places[first][0], places[end - 1][1]
