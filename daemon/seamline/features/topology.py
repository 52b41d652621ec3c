"""The intrinsic dimension of token embeddings in a sliding window, as in the RoFT paper.

Both estimators need only the distances between points, which the encoder computes itself.
"""

import functools
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from seamline.arrays import Floats, Ints

NAMES = ("PHD", "TLE")
PHD_TOKENS = 100
TLE_TOKENS = 20

# Points on a set with no low-dimensional structure give a slope near 1, and so no finite dimension.
_STEEPEST = 0.98
_FEWEST_POINTS = 8


def phd(distances: Floats) -> float:
    """The persistent homology dimension (Schweinhart, 2020).

    On n points of a d-dimensional set, the 0-dimensional bars add up to about n ** (1 - 1 / d).
    """
    return float(_phds(distances[None])[0])


def _phds(sets: Floats) -> Floats:
    """Of several sets of one size at once, which takes little longer than one."""
    if sets.shape[1] < _FEWEST_POINTS:
        return np.zeros(len(sets))
    samples, totals = _samples(sets.shape[1]), []
    for _, alike in groupby(samples, key=len):
        stacked = np.concatenate([sets[:, sample][:, :, sample] for sample in alike])
        totals.append(bars(stacked).sum(axis=1).reshape(-1, len(sets)))
    lengths = np.vstack(totals)
    # There is one bar fewer than points, which would bias the slope of so small a sample.
    sizes = np.log([len(sample) - 1 for sample in samples])
    slopes = np.polyfit(sizes, np.log(lengths.clip(min=1e-30)), 1)[0]
    return np.where(lengths.all(axis=0), 1 / (1 - slopes.clip(max=_STEEPEST)), 0.0)


@functools.cache
def _samples(count: int) -> list[Ints]:
    """All points, their halves and their quarters. Fixed, so that a check can be repeated."""
    order = np.random.RandomState(0).permutation(count)
    return [part for parts in (1, 2, 4) for part in np.array_split(order, parts)]


def bars(sets: Floats) -> Floats:
    """The lengths of each set's finite 0-dimensional bars in the Vietoris-Rips filtration, sorted.

    They are the edges of a minimum spanning tree, found here by Prim's algorithm.
    """
    count, size = sets.shape[:2]
    each, point = np.arange(count), np.zeros(count, int)
    nearest = np.full((count, size), np.inf, sets.dtype)
    reached, edges = np.zeros_like(nearest), np.empty((count, size - 1))
    for step in range(size - 1):
        reached[each, point] = np.inf
        nearest = np.minimum(nearest, sets[each, point]) + reached
        point = nearest.argmin(axis=1)
        edges[:, step] = nearest[each, point]
    return np.sort(edges, axis=1)


def tle(distances: Floats, neighbours: int = TLE_TOKENS - 1) -> float:
    """The tight local estimator (Amsaleg et al., 2019), averaged over all points as centres."""
    count = len(distances)
    if count < _FEWEST_POINTS:
        return 0.0
    near = np.argsort(distances - np.eye(count), axis=1)[:, 1 : min(neighbours, count - 1) + 1]
    squares = np.square(distances, dtype=np.float64) * (1 - np.eye(count))
    # All squared, and indexed [centre, one neighbour, another].
    reach = np.take_along_axis(squares, near, axis=1)
    first, second, radius = reach[:, :, None], reach[:, None, :], reach[:, -1:, None]
    between = squares[near[:, :, None], near[:, None, :]]
    mirrored = 2 * (first + second) - between

    def share_of_radius(apart: Floats) -> Floats:
        """The distance between two neighbours, as seen from the first within the neighbourhood."""
        lean = first + apart - second
        share: Floats = 2 * apart / (lean + np.sqrt(lean**2 + 4 * apart * (radius - first)))
        return share

    with np.errstate(divide="ignore", invalid="ignore"):
        pairs = np.log(share_of_radius(between) * share_of_radius(mirrored)).reshape(count, -1)
        logs = np.hstack([pairs, np.log(reach / radius[:, 0])])
    # A point paired with itself or with its double measures nothing.
    usable = np.isfinite(logs)
    totals = np.where(usable, logs, 0).sum(axis=1)
    return float(np.mean(np.where(totals < 0, -2 * usable.sum(axis=1) / totals.clip(max=-1e-9), 0)))


def sentence_dimensions(distances: Floats, lengths: Sequence[int]) -> Floats:
    """A row of `NAMES` for each sentence, from windows centred on it as far as the text allows."""

    def window(middle: int, size: int) -> Floats:
        start = max(min(middle - size // 2, len(distances) - size), 0)
        return distances[start : start + size, start : start + size]

    middles = np.cumsum(lengths) - (np.array(lengths) + 1) // 2
    by_phd = _phds(np.stack([window(middle, PHD_TOKENS) for middle in middles]))
    return np.column_stack([by_phd, [tle(window(middle, TLE_TOKENS)) for middle in middles]])
