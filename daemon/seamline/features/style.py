"""N-grams of four kinds, which tell one family of models from another."""

import zlib
from collections.abc import Collection, Sequence

import numpy as np

from seamline.arrays import Ints
from seamline.features.ngrams import TOKEN

KINDS = ("words", "frames", "letters", "phrases")
_ENDINGS = ("ing", "ed", "ly", "ion", "s")


def hashes(sentences: Sequence[str], common: Collection[str]) -> list[Ints]:
    """The 32-bit keys of each of `KINDS`.

    A frame keeps punctuation and the `common` words, and only the shape of the rest. It says how a
    sentence is built, whatever it is about.
    """
    tokens = [token for sentence in sentences for token in ("", *TOKEN.findall(sentence))]
    words, frames = (
        np.array([zlib.crc32(token.encode(), 1) for token in kind], np.uint32)
        for kind in (tokens, [_shape(token, common) for token in tokens])
    )
    letters = np.frombuffer(" ".join(["", *sentences]).encode(errors="replace"), np.uint8)
    return [_runs(words, 1, 2), _runs(frames, 2, 4), _runs(letters, 4, 4), _runs(words, 3, 3)]


def _shape(token: str, common: Collection[str]) -> str:
    if not token[:1].isalnum() or token.lower() in common:
        return token
    if token[0].isdigit():
        return "#0"
    if token[0].isupper():
        return "#A"
    return "#" + next((ending for ending in _ENDINGS if token.endswith(ending)), "")


def _runs(items: Ints, shortest: int, longest: int) -> Ints:
    keys = [items.astype(np.uint32)]
    for length in range(1, longest):
        shorter = keys[-1][:-1]
        keys.append((shorter ^ shorter >> 15) * np.uint32(0x9E3779B1) + keys[0][length:])
    return np.concatenate(keys[shortest - 1 :])
