"""Fuses the views: sentence scores for the decoder, then one score for the whole text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seamline.arrays import Floats, Ints
from seamline.detect.decoder import Decoding, decode
from seamline.detect.network import Network
from seamline.detect.ngram_heads import NgramHeads
from seamline.features import ngrams, surprisal
from seamline.text.document import count_words

# How many sentences on each side make up "the text around here".
_SURROUNDINGS = 8


@dataclass(frozen=True)
class Evidence:
    """What the views say, with one entry or row for each sentence."""

    words: Ints
    hashes: Sequence[Ints]
    opinions: Floats
    """Each view's score for machine text."""
    details: Floats
    """Switch scores and surprisal statistics."""

    @classmethod
    def gather(
        cls,
        sentences: Sequence[str],
        ngram_heads: NgramHeads,
        encoder: Floats,
        perplexity: Floats | None = None,
        probe: Network | None = None,
    ) -> "Evidence":
        hashes = [ngrams.hashes(sentence) for sentence in sentences]
        opinions = [encoder[:, 0], np.array([ngram_heads.machine([keys]) for keys in hashes])]
        details = [encoder[:, 1]]
        if probe and perplexity is not None:
            probed = probe(perplexity)
            opinions.append(probed[:, 0])
            details += [probed[:, 1], perplexity[:, : len(surprisal.NAMES)]]
        words = np.array([count_words(sentence) for sentence in sentences])
        return cls(words, hashes, np.column_stack(opinions), np.column_stack(details))

    def sentence_features(self) -> Floats:
        """An author's style shifts all of a text's scores, so their local means go in too."""
        count = len(self.words)
        index = np.arange(count)
        weighted = np.column_stack([self.opinions, np.ones(count)]) * (self.words[:, None] + 1)
        totals = np.vstack([np.zeros(weighted.shape[1]), weighted.cumsum(axis=0)])
        before = totals[index] - totals[(index - _SURROUNDINGS).clip(min=0)]
        after = totals[(index + _SURROUNDINGS).clip(max=count)] - totals[index]
        means = [side[:, :-1] / (side[:, -1:] + 10) for side in (before, after)]
        # No switch score was fitted for the first sentence, which has nothing to switch from.
        details = self.details * (index > 0)[:, None]
        places = [np.log1p(self.words), index == 0, index == count - 1]
        return np.column_stack([self.opinions, *means, details, *places])

    def text_features(self, decoding: Decoding, ngram_heads: NgramHeads) -> Floats:
        """How machine-like the suspected part is, taken whole, and how much of it there is."""
        weights = decoding.machine * (self.words + 1)
        suspect = np.average(self.opinions, axis=0, weights=weights)
        together = ngram_heads.machine(self.of(decoding.labels))
        size = np.log1p(weights.sum())
        return np.array([np.arcsinh(decoding.log_odds / 4), *suspect, together, min(size, 5.7)])

    def of(self, labels: Sequence[bool]) -> list[Ints]:
        return [keys for keys, chosen in zip(self.hashes, labels, strict=True) if chosen]


@dataclass(frozen=True)
class Heads:
    probe: Network | None
    """On the perplexity model's rows, where the profile has one."""
    fusion: Network
    verdict: Network

    def judge(self, evidence: Evidence, ngram_heads: NgramHeads) -> tuple[float, Decoding]:
        decoding = decode(self.fusion(evidence.sentence_features()))
        score = self.verdict(evidence.text_features(decoding, ngram_heads)[None])
        return float(score[0, 0]), decoding

    @classmethod
    def load(cls, path: Path) -> "Heads":
        with np.load(path) as file:
            probe = Network.from_arrays(file, "probe") if "probe.mean" in file else None
            return cls(probe, *(Network.from_arrays(file, name) for name in ("fusion", "verdict")))

    def save(self, path: Path) -> None:
        arrays = self.fusion.arrays("fusion") | self.verdict.arrays("verdict")
        arrays |= self.probe.arrays("probe") if self.probe else {}
        np.savez_compressed(path, allow_pickle=False, **arrays)
