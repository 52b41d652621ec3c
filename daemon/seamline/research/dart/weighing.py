"""Tests whether features add anything to what the ordinary check already says."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from seamline.dart.classifier import Rows
from seamline.research.dart.scores import FOLDS

LEAST = 1e-3
"""Added to a probability before its logarithm is taken."""
# A gain counts if it is this many standard errors.
_SURE = 2


def log_odds(probability: float) -> float:
    return float(np.log((probability + LEAST) / (1 - probability + LEAST)))


def gain(
    known: Rows, added: Rows, truth: Sequence[str], groups: Sequence[str]
) -> dict[str, float | bool] | None:
    """The cross-validated log loss from `known`, and with `added` too. None for too few groups."""
    labels, named = np.unique(truth, return_inverse=True)[1], np.array(groups)
    counts = [len(set(named[labels == label])) for label in set(labels)]
    if len(counts) < 2 or min(counts) < FOLDS:
        return None
    model = make_pipeline(StandardScaler(), LogisticRegression())
    without, with_added = (
        -np.log(chances[np.arange(len(labels)), labels])
        for rows in (np.array(known), np.hstack([known, added]))
        for chances in [
            cross_val_predict(
                model, rows, labels, groups=named, cv=GroupKFold(FOLDS), method="predict_proba"
            )
        ]
    )
    gains = [(without - with_added)[named == group].mean() for group in set(groups)]
    error = float(np.std(gains, ddof=1) / np.sqrt(len(gains)))
    return {
        "without": round(float(without.mean()), 3),
        "with": round(float(with_added.mean()), 3),
        "standard_error": round(error, 3),
        "helps": bool(np.mean(gains) > _SURE * error),
    }
