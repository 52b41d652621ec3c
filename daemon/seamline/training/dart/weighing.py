"""Whether the gaps tell anything that the ordinary check does not know already."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from seamline.dart.classifier import Rows

_FOLDS = 5
# What is gained must be this many standard errors.
_SURE = 2


def gain(
    known: Rows, gaps: Rows, truth: Sequence[str], groups: Sequence[str]
) -> dict[str, float | bool] | None:
    """The cross-validated log loss from `known`, and with the gaps. None for too few groups."""
    labels, named = np.unique(truth, return_inverse=True)[1], np.array(groups)
    counts = [len(set(named[labels == label])) for label in set(labels)]
    if len(counts) < 2 or min(counts) < _FOLDS:
        return None
    model = make_pipeline(StandardScaler(), LogisticRegression())
    without, with_gaps = (
        -np.log(chances[np.arange(len(labels)), labels])
        for rows in (np.array(known), np.hstack([known, gaps]))
        for chances in [
            cross_val_predict(
                model, rows, labels, groups=named, cv=GroupKFold(_FOLDS), method="predict_proba"
            )
        ]
    )
    gains = [(without - with_gaps)[named == group].mean() for group in set(groups)]
    error = float(np.std(gains, ddof=1) / np.sqrt(len(gains)))
    return {
        "without": round(float(without.mean()), 3),
        "with": round(float(with_gaps.mean()), 3),
        "standard_error": round(error, 3),
        "helps": bool(np.mean(gains) > _SURE * error),
    }
