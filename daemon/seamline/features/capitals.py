"""A text in capitals is read as if it were not, since models have seen little of that."""

import re

_SHORTEST = 20
_PRONOUN = re.compile(r"\bi\b")


def lowered(sentence: str) -> str:
    if len(sentence) < _SHORTEST or not sentence.isupper():
        return sentence
    return _PRONOUN.sub("I", re.sub(r"\w", lambda m: m[0].upper(), sentence.lower(), count=1))
