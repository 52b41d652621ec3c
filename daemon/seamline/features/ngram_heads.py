"""Linear heads on n-grams: whether a stretch of text is generated, and by which family."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from seamline.arrays import Floats, Ints
from seamline.features import style
from seamline.features.network import Network
from seamline.features.ngrams import Vocabulary

OPINIONS = ("machine", "edited")


@dataclass(frozen=True)
class Linear:
    vocabulary: Vocabulary
    weights: Floats
    """A row an n-gram."""
    biases: Floats

    def __call__(self, keys: Sequence[Ints]) -> Floats:
        columns, values = self.vocabulary.vector(keys)
        scores: Floats = values @ self.weights[columns].astype(np.float64) + self.biases
        return scores

    def arrays(self, name: str) -> dict[str, Any]:
        parts = {**vars(self.vocabulary), "weights": self.weights, "biases": self.biases}
        return {f"{name}.{part}": array for part, array in parts.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], name: str) -> "Linear":
        keys, idf, *fitted = (arrays[f"{name}.{p}"] for p in ("keys", "idf", "weights", "biases"))
        return cls(Vocabulary(keys, idf), *fitted)


@dataclass(frozen=True)
class Habits:
    """How often a text uses the commonest n-grams of the first few of `style.KINDS`."""

    vocabularies: list[Vocabulary]

    def __call__(self, kinds: Sequence[Ints]) -> Floats:
        rates = [np.zeros(len(vocabulary.keys), np.float32) for vocabulary in self.vocabularies]
        for rate, vocabulary, keys in zip(rates, self.vocabularies, kinds, strict=False):
            columns, values = vocabulary.vector([keys])
            rate[columns] = values
        return np.concatenate(rates)


@dataclass(frozen=True)
class NgramHeads:
    authorship: Linear
    """With a column for each of `OPINIONS`."""
    styles: list[Linear]
    """For each of `style.KINDS`, with a column a family. Their scores add up."""
    common: frozenset[str]
    habits: Habits
    mixture: Network
    """From the habits to each of several ways in which each family writes."""

    def opinions(self, sentences: Sequence[Ints]) -> dict[str, float]:
        # Heads of format 2 lack the last column.
        return dict(zip(OPINIONS, self.authorship(sentences).tolist(), strict=False))

    def family(self, sentences: Sequence[str]) -> list[Floats]:
        """Two opinions: by all n-grams, and by the habits."""
        kinds = style.hashes(sentences, self.common)
        scores = np.sum(
            [head([keys]) for head, keys in zip(self.styles, kinds, strict=True)], axis=0
        )
        return [scores, self.mixture(self.habits(kinds)[None])[0]]

    @classmethod
    def load(cls, path: Path) -> "NgramHeads":
        with np.load(path) as file:
            counted = [file[name] for kind in style.KINDS if (name := f"habits.{kind}") in file]
            return cls(
                Linear.from_arrays(file, "authorship"),
                [Linear.from_arrays(file, kind) for kind in style.KINDS],
                frozenset(file["common"].tolist()),
                Habits([Vocabulary(keys, np.ones(len(keys))) for keys in counted]),
                Network.from_arrays(file, "mixture"),
            )

    def save(self, path: Path) -> None:
        arrays = self.authorship.arrays("authorship") | {"common": sorted(self.common)}
        for kind, head in zip(style.KINDS, self.styles, strict=True):
            arrays |= head.arrays(kind)
        for kind, vocabulary in zip(style.KINDS, self.habits.vocabularies, strict=False):
            arrays[f"habits.{kind}"] = vocabulary.keys
        np.savez_compressed(path, allow_pickle=False, **arrays, **self.mixture.arrays("mixture"))
