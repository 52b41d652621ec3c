"""Fuses the views: sentence scores for the decoder, one score for the text, and one a family."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seamline.arrays import Floats
from seamline.detect.decoder import Decoding, decode
from seamline.detect.evidence import Evidence, Probes
from seamline.detect.network import Network
from seamline.detect.ngram_heads import NgramHeads
from seamline.detect.trees import Trees


@dataclass(frozen=True)
class Fusion:
    sentences: Network
    verdict: Network
    """Linear, so that it goes on rising where trees would level off."""
    trees: Trees
    """A correction to `verdict`."""

    def judge(self, evidence: Evidence, ngram_heads: NgramHeads) -> tuple[float, Decoding]:
        decoding = decode(self.sentences(evidence.sentence_features()))
        row = np.concatenate(evidence.text_features(decoding, ngram_heads))[None]
        return float(self.verdict(row)[0, 0] + self.trees(row)[0]), decoding


@dataclass(frozen=True)
class SourceHead:
    weights: Floats
    """For each view: its weight at 100 words, and how that grows with their logarithm."""
    biases: Floats

    def logits(self, scores: Floats, words: int) -> Floats:
        """From the scores [view, family] of that many words."""
        logits: Floats = self.weights @ length_terms(words) @ scores + self.biases
        return logits


def length_terms(words: int) -> Floats:
    # A view's scores are means, so they do not grow with the evidence by themselves.
    return np.array([1, np.log(np.clip(words, 20, 400) / 100)])


@dataclass(frozen=True)
class Heads:
    probes: Probes | None
    """Where the profile has a perplexity model."""
    fusion: Fusion
    source: SourceHead

    @classmethod
    def load(cls, path: Path) -> "Heads":
        with np.load(path) as file:
            probes = None
            if "probe.mean" in file:
                probes = Probes(*(Network.from_arrays(file, n) for n in ("probe", "family_probe")))
            networks = [Network.from_arrays(file, name) for name in ("fusion", "verdict")]
            fusion = Fusion(networks[0], networks[1], Trees.from_arrays(file, "trees"))
            return cls(probes, fusion, SourceHead(file["source.weights"], file["source.biases"]))

    def save(self, path: Path) -> None:
        arrays = {"source.weights": self.source.weights, "source.biases": self.source.biases}
        arrays |= self.fusion.sentences.arrays("fusion") | self.fusion.verdict.arrays("verdict")
        arrays |= self.fusion.trees.arrays("trees")
        if self.probes:
            arrays |= self.probes.authorship.arrays("probe")
            arrays |= self.probes.family.arrays("family_probe")
        np.savez_compressed(path, allow_pickle=False, **arrays)
