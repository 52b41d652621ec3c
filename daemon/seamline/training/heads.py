"""Fits the heads that fuse the views, on text that no view was fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from seamline.arrays import Floats
from seamline.detect.decoder import decode
from seamline.detect.evidence import SIZE_MEASURES, Evidence, Probes
from seamline.detect.heads import Fusion
from seamline.detect.network import Network
from seamline.detect.ngram_heads import NgramHeads
from seamline.errors import SeamlineError
from seamline.progress import track
from seamline.training import boosting, networks, probes
from seamline.training.corpus import Text

_SENTENCES = networks.Design([(3, 48), (1, 3)], networks.chain_loss, 15, 1e-2, 1.0, 0.3)
_PROBE_FOLDS = 3
_SOURCE_FOLDS = 4


@dataclass(frozen=True)
class Reading:
    """A text, and the views' rows for it."""

    text: Text
    encoder: Floats
    perplexity: Floats | None = None

    def evidence(self, ngram_heads: NgramHeads, fitted: Probes | None) -> Evidence:
        sentences = self.text.sentences
        return Evidence.gather(sentences, ngram_heads, self.encoder, self.perplexity, fitted)


def held_out_evidence(
    held_out: Sequence[Reading], for_probes: probes.Read, ngram_heads: NgramHeads
) -> tuple[Probes | None, list[Evidence]]:
    """The probes, and what the views say of each text when none of them was fitted on it.

    The perplexity model's rows are dear, so the probes learn from the held-out ones too, and each
    of those is judged by probes that were fitted without its group.
    """
    also = [(r.text, r.perplexity) for r in held_out if r.perplexity is not None]
    if not also:
        return None, [reading.evidence(ngram_heads, None) for reading in held_out]
    fitted = []
    for fold in track(range(_PROBE_FOLDS + 1), "Fitting the probes"):
        chosen = [*for_probes, *(pair for pair in also if pair[0].fold(_PROBE_FOLDS) != fold)]
        fitted.append(Probes(probes.authorship(chosen), probes.family(chosen)))
    evidence = [r.evidence(ngram_heads, fitted[r.text.fold(_PROBE_FOLDS)]) for r in held_out]
    return fitted[-1], evidence


def fit_fusion(evidence: Sequence[Evidence], texts: Sequence[Text], ngrams: NgramHeads) -> Fusion:
    rows = [text.sentence_features() for text in evidence]
    sentences = networks.fit(_SENTENCES, rows, [text.machine for text in texts])
    parts = [
        text.text_features(decode(sentences(features)), ngrams)
        for text, features in zip(evidence, rows, strict=True)
    ]
    features = np.array([np.concatenate(part) for part in parts])
    labels = [any(text.machine) for text in texts]
    if len(set(labels)) < 2:
        raise SeamlineError("bad_file", "The heads need both human texts and machine ones.")
    # Each class weighs the same in all, so a score is the log-odds from even odds.
    weights = len(labels) / 2 / np.bincount(labels)[np.array(labels, int)]

    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-3
    # Surprisal and dimension vary more by genre than by author, so only the trees may use them.
    scores = len(parts[0][0])
    straight = np.arange(len(mean)) < scores + SIZE_MEASURES
    linear = LogisticRegression(C=0.1, max_iter=300)
    linear.fit((features - mean) / scale * straight, labels, sample_weight=weights)
    verdict = Network(mean, scale, [(linear.coef_.T[None], linear.intercept_)])
    # Trees would gladly learn the sources by their measures, so they are validated on other ones.
    folds = np.array([text.source_fold(_SOURCE_FOLDS) for text in texts])
    start = verdict(features)[:, 0]
    trees = boosting.fit(features, labels, weights, start, folds, rising=scores)
    return Fusion(sentences, verdict, trees)
