"""Finds the sentences that are not in English."""

import functools
import re
from collections.abc import Sequence

from seamline.text import identifier

_WORD = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")
# Frequent in English and rare as words elsewhere: "a", "in", "is", "to" and "was" are not here.
_ENGLISH_WORDS = frozenset(
    "the and that with this from have has were which they their would been not you it are she "
    "his but what there about when who because should said our can".split()
)
# The identifier often takes English for these close relatives.
_AS_ENGLISH = ("en", "pcm", "sco")
# In log-likelihood. Names and jargon put an English sentence a little way towards another language.
_CLEARLY_FOREIGN = 25.0

_identifier = functools.cache(identifier.load)


def foreign(sentences: Sequence[str]) -> list[bool]:
    """Whether each sentence is foreign: clearly so, or doubtful and next to one that is."""
    leans = [_lean(sentence) for sentence in sentences]
    marks = [lean > _CLEARLY_FOREIGN for lean in leans]
    for order in (range(len(marks)), range(len(marks) - 1, -1, -1)):
        beside = False
        for i in order:
            beside = marks[i] = marks[i] or (beside and leans[i] > 0)
    return marks


def _lean(sentence: str) -> float:
    """How much likelier the best other language is than English."""
    words = _WORD.findall(sentence)
    if len(_OTHER_SCRIPT.findall(sentence)) * 2 > sum(map(len, words)):
        return float("inf")
    if sum(word.lower() in _ENGLISH_WORDS for word in words) * 8 >= len(words):
        return 0.0
    scores = dict(_identifier().rank(sentence.lower()))
    english = max(scores[code] for code in _AS_ENGLISH if code in scores)
    lean = float(max(scores.values()) - english)
    # A row of foreign names is no evidence by itself.
    mostly_names = sum(word.istitle() for word in words) * 3 > len(words) * 2
    return min(lean, _CLEARLY_FOREIGN) if mostly_names else lean
