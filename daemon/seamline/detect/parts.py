"""Cuts a text that is longer than any that the thresholds were set on into parts to judge.

Each part is another chance of a false alarm. Raising the threshold until the whole text's rate
is an essay's would hide most machine passages in a thesis, so the cost is shared: with n parts,
each part's rate is cut by the square root of n, and the whole text's grows by as much.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from seamline.profiles.calibration import Calibration


def split(words: Sequence[int], calibration: Calibration) -> list[slice]:
    """Runs of sentences of about equal length, given each sentence's words."""
    so_far = np.cumsum(words)
    count = math.ceil(so_far[-1] / calibration.flag.words[-1])
    cuts = so_far.searchsorted(so_far[-1] * np.arange(1, count) / count)
    return [slice(*ends) for ends in pairwise(sorted({0, *map(int, cuts), len(words)}))]


def threshold_rise(parts: int, calibration: Calibration) -> float:
    """Human texts' scores are taken to thin out past the thresholds as they do between them."""
    if parts == 1:
        return 0
    flag, doubt = calibration.flag, calibration.doubt
    scale = (flag.scores[-1] - doubt.scores[-1]) / math.log(doubt.rate / flag.rate)
    return scale * math.log(math.sqrt(parts))


def false_alarm_rate(parts: int, rate_of_one: float) -> float:
    return min(rate_of_one * math.sqrt(parts), 1)
