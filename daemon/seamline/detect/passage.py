"""Describes a text's strongest passage, on which the verdict rests.

So a machine paragraph is not averaged away in a long document.
"""

from itertools import groupby

import numpy as np

from seamline.detect.decoder import Decoding
from seamline.detect.evidence import Evidence
from seamline.features.columns import NGRAMS, SURPRISAL, TOPOLOGY, view_of
from seamline.features.ngram_heads import NgramHeads

ODDS = "log-odds of the chain"
# Past this, more words of the same kind tell no more: an author's style does not average out.
_TELLING_WORDS = 300


def features(evidence: Evidence, decoding: Decoding, ngrams: NgramHeads) -> dict[str, float]:
    weights = decoding.machine * (evidence.words + 1) + 1e-9
    runs = groupby(range(len(weights)), key=decoding.labels.__getitem__)
    strongest = max((list(run) for machine, run in runs if machine), key=lambda r: weights[r].sum())
    words = float(evidence.words[strongest].sum())
    size = float(np.log1p(min(words, _TELLING_WORDS)))
    found = {
        name: float(np.average(column[strongest], weights=weights[strongest]))
        for name, column in evidence.columns.items()
        if name in evidence.opinions or view_of(name) in (SURPRISAL, TOPOLOGY)
    }
    if f"{NGRAMS}.machine" in found:
        together = ngrams.opinions([evidence.hashes[i] for i in strongest])
        found |= {f"{NGRAMS}.passage {name}": score for name, score in together.items()}
    return found | {
        ODDS: float(np.arcsinh(decoding.log_odds / 4)),
        "size": size,
        "share": words / max(int(evidence.words.sum()), 1),
    }
