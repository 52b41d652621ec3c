"""Adds typos and other noise to human and machine text alike, so that noise predicts nothing."""

import random
import re
from collections.abc import Callable
from dataclasses import replace

from seamline.features import capitals
from seamline.training.corpus import Text

_SHARE_OF_TEXTS = 0.22
_LONG_WORD = re.compile(r"\b[a-z]{4,}\b")


def add(text: Text, rng: random.Random) -> Text:
    if rng.random() > _SHARE_OF_TEXTS:
        return text
    sentences = text.sentences
    for slip in rng.sample(_SLIPS, rng.choice((1, 1, 2, 3))):
        strength = min(rng.uniform(0.3, 1.5), 1)
        sentences = [slip(s, rng) if rng.random() < strength else s for s in sentences]
    return replace(text, sentences=sentences)


def _typos(sentence: str, rng: random.Random) -> str:
    def mistyped(match: re.Match[str]) -> str:
        word = match[0]
        if rng.random() > 0.08:
            return word
        at = rng.randrange(1, len(word) - 1)
        one, other = word[at], word[at + 1]
        typed = rng.choice((other + one, other, one + one + other, rng.choice("aeiou") + other))
        return word[:at] + typed + word[at + 2 :]

    return _LONG_WORD.sub(mistyped, sentence)


_SLIPS: list[Callable[[str, random.Random], str]] = [
    _typos,
    _typos,
    lambda sentence, _: sentence.replace(", ", " "),
    lambda sentence, _: re.sub(r"(?<=\w)'(?=\w)", "", sentence),
    lambda sentence, _: sentence.replace(" - ", ", "),
    lambda sentence, _: sentence.lower(),
    lambda sentence, _: capitals.lowered(sentence.upper()),
]
