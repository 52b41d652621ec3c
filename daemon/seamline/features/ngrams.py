"""Words, punctuation marks and pairs of them, with their case, weighted by TF-IDF."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seamline.arrays import Floats, Ints

TOKEN = re.compile(r"\w+|[^\w\s]")


def hashes(sentence: str) -> Ints:
    """A 32-bit key for each token and each pair, the start of the sentence included."""
    tokens = np.array([1, *(zlib.crc32(t.encode()) for t in TOKEN.findall(sentence))], np.uint32)
    return np.concatenate([tokens[1:], tokens[:-1] * np.uint32(0x9E3779B1) + tokens[1:]])


@dataclass(frozen=True)
class Vocabulary:
    keys: Ints
    """Sorted."""
    idf: Floats

    def vector(self, sentences: Sequence[Ints]) -> tuple[Ints, Floats]:
        """The columns and values of a sparse vector of length one."""
        keys, counts = np.unique(np.concatenate(sentences), return_counts=True)
        columns = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        known = self.keys[columns] == keys
        values = (1 + np.log(counts[known])) * self.idf[columns[known]]
        return columns[known], values / max(float(np.linalg.norm(values)), 1e-9)
