"""All that is fitted for one profile on top of its views, and how it is stored."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seamline.detect import passage, tagger
from seamline.detect.decoder import Decoding, decode
from seamline.detect.evidence import Evidence
from seamline.detect.source import SourceHead
from seamline.detect.tagger import Named
from seamline.detect.trees import Trees
from seamline.features.ngram_heads import NgramHeads
from seamline.features.probe import Probe


@dataclass(frozen=True)
class Scorer:
    tagger: Named
    verdict: Named
    """Linear, so that it goes on rising where trees would level off."""
    trees: Trees
    """A correction to `verdict`, from the same inputs."""

    def __call__(self, evidence: Evidence, ngrams: NgramHeads) -> tuple[float, Decoding]:
        scores = self.tagger(tagger.features(evidence))
        decoding = decode(np.nan_to_num(scores))
        row = self.verdict.matrix(passage.features(evidence, decoding, ngrams))
        score = float(self.verdict.network(row)[0, 0] + self.trees(row)[0])
        return score if np.isfinite(scores).all() else np.nan, decoding


@dataclass(frozen=True)
class Heads:
    probe: Probe | None
    """Where the profile has a perplexity model."""
    scorer: Scorer
    source: SourceHead

    @classmethod
    def load(cls, path: Path) -> "Heads":
        with np.load(path) as file:
            networks = [Named.from_arrays(file, name) for name in ("tagger", "verdict")]
            return cls(
                Probe.from_arrays(file) if "probe.tokens.mean" in file else None,
                Scorer(networks[0], networks[1], Trees.from_arrays(file, "trees")),
                SourceHead(file["source.weights"], file["source.biases"]),
            )

    def save(self, path: Path) -> None:
        arrays = self.scorer.tagger.arrays("tagger") | self.scorer.verdict.arrays("verdict")
        arrays |= self.scorer.trees.arrays("trees") | (self.probe.arrays() if self.probe else {})
        arrays |= {"source.weights": self.source.weights, "source.biases": self.source.biases}
        np.savez_compressed(path, allow_pickle=False, **arrays)


def edited_share(evidence: Evidence, decoding: Decoding) -> float:
    return float(np.average(decoding.edited, weights=evidence.words + 1))
