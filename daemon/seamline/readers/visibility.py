"""Tells the text that a word processor shows from the text that it hides."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)

_SMALLEST_POINTS = 4
# Out of 255, in the channel that differs most. Pale grey on white, such as D9D9D9, is legible.
_LEAST_CONTRAST = 24
_HEX_COLOUR = re.compile(r"#?([0-9a-fA-F]{6})\b")
_NOTE_MARK = re.compile(r"\s*[\[(]?\d[\d,\s\u2013-]{0,11}[\])]?\s*")
_GAP = "\0"
_SPACES = re.compile(r"[ \t]+")
_COMMON_WORDS = frozenset(
    "the of and to that for with was are this from by have has not but they which their we".split()
)
_LONGEST_USUAL_WORD = 14


class Run(NamedTuple):
    text: str
    hidden: bool = False


def colour(value: str | None) -> Colour | None:
    """From six hexadecimal digits. None for anything else, such as "auto"."""
    if not (match := _HEX_COLOUR.match(value or "")):
        return None
    red, green, blue = bytes.fromhex(match[1])
    return red, green, blue


def is_illegible(points: float | None, ink: Colour | None, background: Colour | None) -> bool:
    """Automatic ink always stands out, and a background that is not known may be any colour."""
    if points is not None and points < _SMALLEST_POINTS:
        return True
    if ink is None or background is None:
        return False
    return max(abs(a - b) for a, b in zip(ink, background, strict=True)) < _LEAST_CONTRAST


def without_note_mark(superscript: str) -> str:
    """A raised number points to a source, and is no part of the sentence."""
    if _NOTE_MARK.fullmatch(superscript[:100]):
        return " " * superscript[-1].isspace()
    return superscript


def separate(runs: Sequence[Run]) -> tuple[str, str]:
    """A paragraph's visible text, and its hidden text."""
    visible, hidden = [], []
    for is_hidden, group in groupby((run for run in runs if run.text), lambda run: run.hidden):
        text = "".join(run.text for run in group).replace(_GAP, "")
        if is_hidden:
            hidden += text.split()
            text = _GAP if text.split() == [text] else " "
        visible.append(text)
    text = "".join(visible)
    if _GAP in text:
        text = text.replace(_GAP, " " if _gaps_are_spaces(text) else "")
    return _SPACES.sub(" ", text).strip(), " ".join(hidden)


def _gaps_are_spaces(text: str) -> bool:
    """Hidden letters either stand in for spaces, or are slipped into words to break them up."""
    joined = [parts for word in text.split() if len(parts := word.strip(_GAP).split(_GAP)) > 1]
    pieces = [piece for parts in joined for piece in parts]
    if sum(map(len, pieces)) > _LONGEST_USUAL_WORD * len(joined):
        return True
    whole = sum(p.lower() in _COMMON_WORDS or p.endswith((",", ".", ";")) for p in pieces)
    return whole * 6 > len(pieces)
