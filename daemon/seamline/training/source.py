"""Weighs the views' opinions of the family, and sets the probability at which one is named."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax

from seamline.arrays import Floats, Ints
from seamline.detect.source import SourceHead, length_terms
from seamline.errors import SeamlineError
from seamline.families import FAMILIES
from seamline.features.ngram_heads import NgramHeads
from seamline.training.tagger import Seen

RIGHT_WHEN_NAMED = 0.9
RIGHT_IN_NEW_GENRES = 0.85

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
    def of(cls, seen: Sequence[Seen], ngrams: NgramHeads) -> "Cases":
        found = [
            (e.family_scores(text.machine, ngrams), words, FAMILIES.index(text.family))
            for text, e in seen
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


def calibrate(head: SourceHead, cases: Cases, new_genres: Cases) -> tuple[float, float]:
    """The sharpness that fits the families best, and the probability at which one is named."""
    if not head.weights.any():
        return 1.0, 1.0
    logits, weights = cases.logits(head), cases.weights

    def loss(sharpness: float) -> float:
        logs = log_softmax(sharpness * logits, axis=1)
        return float(-weights @ logs[np.arange(len(logs)), cases.truth])

    sharpness = float(minimize_scalar(loss, bounds=(0.3, 3), method="bounded").x)
    return sharpness, max(
        _threshold(head, sharpness, cases, RIGHT_WHEN_NAMED),
        _threshold(head, sharpness, new_genres, RIGHT_IN_NEW_GENRES),
    )


def _threshold(head: SourceHead, sharpness: float, cases: Cases, wanted: float) -> float:
    """The least probability above which that share of the names is right."""
    logits = cases.logits(head)
    best = np.exp(log_softmax(sharpness * logits, axis=1).max(axis=1))
    # "other" is never named, and "legacy" is so easy that it would cover for the rest.
    order = [i for i in np.argsort(-best) if logits[i].argmax() < FAMILIES.index("legacy")]
    right = (logits.argmax(axis=1) == cases.truth)[order]
    precision = np.cumsum(right) / np.arange(1, len(order) + 1)
    return float(best[order][precision >= wanted].min(initial=1.0))
