"""Knows English words, by which a disguised word is told from a symbol or a part number."""

import functools
from collections.abc import Container


def is_word(word: str) -> bool:
    return word.lower() in _words() and (len(word) > 1 or word in "aAI")


@functools.cache
def _words() -> Container[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(language="en").word_frequency.keys())
