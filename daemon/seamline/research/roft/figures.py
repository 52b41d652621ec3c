"""The paper's three figures, with 95% intervals."""

from typing import Any

import numpy as np

from seamline.arrays import Floats, Ints
from seamline.research.proportions import wilson
from seamline.research.roft.cases import NONE

Figures = dict[str, Any]

_RESAMPLES = 2000
_BINS = 5


def scored(truth: Ints, found: Ints) -> Figures:
    misses = np.abs(found - truth)
    resampled = np.random.default_rng(0).choice(misses**2, (_RESAMPLES, len(misses))).mean(axis=1)
    return {
        "texts": len(truth),
        "acc": _figure(*wilson(misses == 0)),
        "soft_acc1": _figure(*wilson(misses <= 1)),
        "mse": _figure(np.mean(misses**2), *np.quantile(resampled, [0.025, 0.975])),
    }


def _figure(*values: Any) -> Figures:
    value, *interval = (round(float(value), 3) for value in values)
    return {"value": value, "interval": interval}


def confusion(truth: Ints, found: Ints) -> list[list[int]]:
    """[true onset, onset found], both from 0 to 10. Only a profile can answer 0: all machine."""
    counts = np.zeros((NONE + 1, NONE + 1), int)
    np.add.at(counts, (truth, found), 1)
    return [row.tolist() for row in counts]


def reliability(stated: Floats, right: Ints, weights: Floats) -> list[Figures]:
    """A calibration curve: the mean predicted probability and the observed rate in each bin."""
    bins = np.where(np.isnan(stated), -1, np.minimum(stated * _BINS // 1, _BINS - 1))
    return [
        {
            "stated": round(float(np.average(stated[chosen], weights=weights[chosen])), 3),
            "right": round(float(np.average(right[chosen], weights=weights[chosen])), 3),
            "texts": int(chosen.sum()),
        }
        for number in range(_BINS)
        if (chosen := bins == number).any()
    ]
