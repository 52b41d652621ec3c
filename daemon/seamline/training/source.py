"""Weighs the views' opinions of the family, and sets the probability at which one is named."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax

from seamline.arrays import Floats, Ints
from seamline.detect.evidence import Evidence
from seamline.detect.heads import SourceHead, length_terms
from seamline.detect.ngram_heads import NgramHeads
from seamline.errors import SeamlineError
from seamline.families import FAMILIES
from seamline.training.corpus import Text

# On genres that training has seen. It is lower on others, hence the margin over the 0.85 promised.
RIGHT_WHEN_NAMED = 0.88

# With fewer, a head would learn to give every text one of their names.
FEWEST_FAMILIES = 3

_FEWEST_WORDS = 25
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cases:
    """Machine passages of known family."""

    scores: Floats
    """[case, view, family]"""
    words: Ints
    truth: Ints

    @classmethod
    def of(cls, evidence: Sequence[Evidence], texts: Sequence[Text], ngrams: NgramHeads) -> "Cases":
        found = [
            (e.family_scores(text.machine, ngrams), words, FAMILIES.index(text.family))
            for e, text in zip(evidence, texts, strict=True)
            if text.family in FAMILIES and (words := e.words[text.machine].sum()) >= _FEWEST_WORDS
        ]
        if not found:
            raise SeamlineError("bad_file", "The corpus has too little text of a known family.")
        return cls(*map(np.array, zip(*found, strict=True)))

    @property
    def weights(self) -> Floats:
        """Each family counts the same, however much of it the corpus holds."""
        sizes = Counter(self.truth.tolist())
        return np.array([1 / sizes[family] / len(sizes) for family in self.truth.tolist()])

    def logits(self, head: SourceHead) -> Floats:
        return np.array([head.logits(*case) for case in zip(self.scores, self.words, strict=True)])


def fit(cases: Cases) -> SourceHead:
    """Two weights a view, shared by all families: too few to learn which genre has which family."""
    if len(set(cases.truth)) < FEWEST_FAMILIES:
        _log.warning("The data has under three families of models, so no source will be named.")
        return SourceHead(np.zeros((cases.scores.shape[1], 2)), np.zeros(len(FAMILIES)))
    terms = np.array([length_terms(words) for words in cases.words])
    scaled = np.einsum("cvf,ct->cfvt", cases.scores, terms).reshape(len(terms), len(FAMILIES), -1)
    own = np.broadcast_to(np.eye(len(FAMILIES)), (len(terms), len(FAMILIES), len(FAMILIES)))
    inputs, weights = np.concatenate([scaled, own], axis=2), cases.weights
    truth = np.eye(len(FAMILIES))[cases.truth]

    def loss(parameters: Floats) -> tuple[float, Floats]:
        logs = log_softmax(inputs @ parameters, axis=1)
        errors = (np.exp(logs) - truth) * weights[:, None]
        penalty = 1e-4 * parameters
        value = -weights @ (logs * truth).sum(axis=1) + penalty @ parameters / 2
        return float(value), np.einsum("cf,cfp->p", errors, inputs) + penalty

    fitted = minimize(loss, np.zeros(inputs.shape[2]), jac=True, method="L-BFGS-B").x
    return SourceHead(fitted[: scaled.shape[2]].reshape(-1, 2), fitted[scaled.shape[2] :])


def calibrate(head: SourceHead, cases: Cases) -> tuple[float, float]:
    """The sharpness that fits the families best, and the probability at which one is named."""
    if not head.weights.any():
        return 1.0, 1.0
    logits, weights = cases.logits(head), cases.weights

    def loss(sharpness: float) -> float:
        logs = log_softmax(sharpness * logits, axis=1)
        return float(-weights @ logs[np.arange(len(logs)), cases.truth])

    sharpness = float(minimize_scalar(loss, bounds=(0.3, 3), method="bounded").x)
    best = np.exp(log_softmax(sharpness * logits, axis=1).max(axis=1))
    # "other" is never named, and "legacy" is so easy that it would cover for the rest.
    weights = weights * (logits.argmax(axis=1) < FAMILIES.index("legacy")) + 1e-12
    order = np.argsort(-best)
    right = (logits.argmax(axis=1) == cases.truth)[order]
    precision = np.cumsum(right * weights[order]) / np.cumsum(weights[order])
    return sharpness, float(best[order][precision >= RIGHT_WHEN_NAMED].min(initial=1.0))
