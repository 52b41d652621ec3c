"""A proportion with its 95% confidence interval."""

import math
from collections.abc import Iterable

_Z = 1.96


def wilson(hits: Iterable[object]) -> tuple[float, float, float]:
    """The share of `hits` that are true, and both ends of its Wilson score interval."""
    outcomes = [bool(hit) for hit in hits]
    count = len(outcomes)
    share, weight = sum(outcomes) / count, _Z**2 / count
    middle = (share + weight / 2) / (1 + weight)
    half = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return share, max(middle - half, 0), min(middle + half, 1)
