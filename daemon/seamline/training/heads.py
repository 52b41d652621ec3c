"""Fits the heads that sit on the views' cached rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from seamline.arrays import Floats
from seamline.detect.decoder import decode
from seamline.detect.heads import Evidence, Heads
from seamline.detect.network import Network
from seamline.detect.ngram_heads import NgramHeads
from seamline.progress import track
from seamline.training import networks
from seamline.training.corpus import Text

PROBE = networks.Design([(1, 96), (3, 64), (1, 2)], networks.sentence_loss, 7, 2e-3, 5.0, 0.2)
FUSION = networks.Design([(3, 48), (1, 3)], networks.chain_loss, 15, 1e-2, 1.0, 0.3)
_FOLDS = 3


@dataclass(frozen=True)
class Reading:
    """A text, and the views' rows for it."""

    text: Text
    encoder: Floats
    perplexity: Floats | None = None

    def evidence(self, ngram_heads: NgramHeads, probe: Network | None) -> Evidence:
        sentences = self.text.sentences
        return Evidence.gather(sentences, ngram_heads, self.encoder, self.perplexity, probe)


def fit(
    held_out: Sequence[Reading], for_probe: Sequence[tuple[Text, Floats]], ngram_heads: NgramHeads
) -> Heads:
    """`held_out` is text that the encoder and the n-grams have not seen."""
    probe, evidence = held_out_evidence(held_out, for_probe, ngram_heads)
    labels = [reading.text.machine for reading in held_out]
    return Heads(probe, *fit_fusion(evidence, labels, ngram_heads))


def held_out_evidence(
    held_out: Sequence[Reading], for_probe: Sequence[tuple[Text, Floats]], ngram_heads: NgramHeads
) -> tuple[Network | None, list[Evidence]]:
    """The probe, and what the views say of each text when none of them was fitted on it.

    The perplexity model's rows are dear, so the probe learns from the held-out ones too, and each
    of those is judged by a probe that was fitted without its group.
    """
    if not for_probe:
        return None, [reading.evidence(ngram_heads, None) for reading in held_out]
    also = [(r.text, r.perplexity) for r in held_out if r.perplexity is not None]
    probes = []
    for fold in track(range(_FOLDS + 1), "Fitting the probe"):
        chosen = [*for_probe, *(pair for pair in also if pair[0].fold(_FOLDS) != fold)]
        probes.append(networks.fit(PROBE, [r for _, r in chosen], [t.machine for t, _ in chosen]))
    return probes[-1], [r.evidence(ngram_heads, probes[r.text.fold(_FOLDS)]) for r in held_out]


def fit_fusion(
    evidence: Sequence[Evidence], labels: Sequence[list[bool]], ngram_heads: NgramHeads
) -> tuple[Network, Network]:
    rows = [text.sentence_features() for text in evidence]
    fusion = networks.fit(FUSION, rows, labels)
    features = np.array(
        [
            e.text_features(decode(fusion(r)), ngram_heads)
            for e, r in zip(evidence, rows, strict=True)
        ]
    )
    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-3
    verdict = LogisticRegression(C=0.3, class_weight="balanced")
    verdict.fit((features - mean) / scale, [any(text) for text in labels])
    return fusion, Network(mean, scale, [(verdict.coef_.T[None], verdict.intercept_)])
