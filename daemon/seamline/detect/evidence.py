"""What all the views say of a text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from seamline.arrays import Floats, Ints
from seamline.detect import source
from seamline.features import columns, ngrams
from seamline.features.columns import FAMILY_SCORES, NGRAMS, Rows
from seamline.features.ngram_heads import OPINIONS, NgramHeads
from seamline.text.document import count_words


@dataclass(frozen=True)
class Evidence:
    """Every sequence has an entry for each sentence."""

    sentences: Sequence[str]
    words: Ints
    hashes: Sequence[Ints]
    columns: dict[str, Floats]
    families: dict[str, Floats]

    @classmethod
    def gather(cls, sentences: Sequence[str], heads: NgramHeads, *rows: Rows) -> "Evidence":
        hashes = [ngrams.hashes(sentence) for sentence in sentences]
        opinions = [heads.opinions([keys]) for keys in hashes]
        by_ngrams = {name: np.array([found[name] for found in opinions]) for name in opinions[0]}
        found = columns.columns(*rows) | columns.of_view(NGRAMS, by_ngrams)
        families = {name: found.pop(name) for name in sorted(found) if name.endswith(FAMILY_SCORES)}
        words = np.array([count_words(sentence) for sentence in sentences])
        return cls(sentences, words, hashes, found, families)

    @property
    def opinions(self) -> dict[str, Floats]:
        """The columns that are a view's score for a state, and so can be averaged."""
        return {name: column for name, column in self.columns.items() if name.endswith(OPINIONS)}

    def without(self, views: Collection[str]) -> "Evidence":
        def kept(found: dict[str, Floats]) -> dict[str, Floats]:
            return {name: found[name] for name in found if columns.view_of(name) not in views}

        return replace(self, columns=kept(self.columns), families=kept(self.families))

    def family_scores(self, machine: Sequence[bool], heads: NgramHeads) -> Floats:
        return source.family_scores(self.sentences, machine, heads, self.families.values())
