"""Linear heads on n-grams: whether a stretch of text is generated, and by which family."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seamline.arrays import Floats, Ints
from seamline.features.ngrams import Vocabulary


@dataclass(frozen=True)
class NgramHeads:
    vocabulary: Vocabulary
    families: list[str]
    weights: Floats
    """A row an n-gram. The first column scores machine against human, the rest the families."""
    biases: Floats

    def machine(self, sentences: Sequence[Ints]) -> float:
        return float(self._scores(sentences)[0])

    def family(self, sentences: Sequence[Ints]) -> Floats:
        return self._scores(sentences)[1:]

    def _scores(self, sentences: Sequence[Ints]) -> Floats:
        columns, values = self.vocabulary.vector(sentences)
        scores: Floats = values @ self.weights[columns].astype(np.float64) + self.biases
        return scores

    @classmethod
    def load(cls, path: Path) -> "NgramHeads":
        with np.load(path) as file:
            vocabulary = Vocabulary(file["keys"], file["idf"])
            return cls(vocabulary, file["families"].tolist(), file["weights"], file["biases"])

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            keys=self.vocabulary.keys,
            idf=self.vocabulary.idf,
            families=self.families,
            weights=self.weights,
            biases=self.biases,
        )
