"""Splits clean prose into sentences of bounded length."""

import math
from collections.abc import Iterator

from syntok import segmenter
from syntok.tokenizer import Tokenizer

from seamline.text.mapped import Mapped

# Text without punctuation is cut into stretches no longer than this. It also keeps any sentence
# within the encoder's 512 positions, since its tokenizer makes at most one token of a character.
LONGEST_SENTENCE = 500

_TOKENIZER = Tokenizer(replace_not_contraction=False)


def split(prose: Mapped) -> Iterator[Mapped]:
    """Yield the sentences of `prose`. Together they hold all of it but the spaces between."""
    found = segmenter.segment(_TOKENIZER.tokenize(prose.text))
    starts = [0, *[tokens[0].offset for tokens in found][1:]]
    for start, end in zip(starts, [*starts[1:], len(prose.text)], strict=True):
        yield from _cut(prose.slice(start, end).strip())


def _cut(sentence: Mapped) -> Iterator[Mapped]:
    while (length := len(sentence.text)) > LONGEST_SENTENCE:
        even = length // math.ceil(length / LONGEST_SENTENCE)
        at = max(sentence.text.rfind(mark, even // 2, even) for mark in (". ", "; ", "? ", "! "))
        if at < 0:
            at = sentence.text.rfind(" ", even // 2, even)
        cut = at + 1 if at >= 0 else even
        yield sentence.slice(0, cut).strip()
        sentence = sentence.slice(cut, length).strip()
    if sentence.text:
        yield sentence
