"""Which family of models wrote the machine sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from seamline.arrays import Floats
from seamline.families import FAMILIES
from seamline.features.ngram_heads import NgramHeads
from seamline.text.document import count_words


def family_scores(
    sentences: Sequence[str], machine: Sequence[bool], ngrams: NgramHeads, views: Iterable[Floats]
) -> Floats:
    """[opinion, family], from the machine sentences alone.

    Each of `views` has a sentence's logits for each family, or for each way in which each writes.
    """
    chosen = list(compress(sentences, machine))
    weights = [count_words(sentence) + 1 for sentence in chosen]
    pooled = [np.average(rows[np.array(machine)], axis=0, weights=weights) for rows in views]
    ways = [scores.reshape(len(FAMILIES), -1) for scores in (*ngrams.family(chosen), *pooled)]
    return np.array([np.logaddexp.reduce(scores, axis=1) for scores in ways])


@dataclass(frozen=True)
class SourceHead:
    weights: Floats
    """For each opinion: its weight at 100 words, and how that grows with their logarithm."""
    biases: Floats

    def logits(self, scores: Floats, words: int) -> Floats:
        """From the `family_scores` of that many words."""
        logits: Floats = self.weights @ length_terms(words) @ scores + self.biases
        return logits


def length_terms(words: int) -> Floats:
    # A view's scores are means, so they do not grow with the evidence by themselves.
    return np.array([1, np.log(np.clip(words, 20, 400) / 100)])
