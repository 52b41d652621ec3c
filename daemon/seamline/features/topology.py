"""The intrinsic dimension of token embeddings in a sliding window, as in the RoFT paper.

Both estimators need only the distances between points, which the encoder computes itself.
"""

import functools
from collections.abc import Sequence

import numpy as np

from seamline import extras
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
    if len(distances) < _FEWEST_POINTS:
        return 0.0
    samples = _samples(len(distances))
    totals = np.array([bars(distances[np.ix_(sample, sample)]).sum() for sample in samples])
    if not totals.all():
        return 0.0
    # There is one bar fewer than points, which would bias the slope of so small a sample.
    slope = np.polyfit(np.log([len(sample) - 1 for sample in samples]), np.log(totals), 1)[0]
    return float(1 / (1 - min(slope, _STEEPEST)))


@functools.cache
def _samples(count: int) -> list[Ints]:
    """All points, their halves and their quarters. Fixed, so that a check can be repeated."""
    order = np.random.RandomState(0).permutation(count)
    return [part for parts in (1, 2, 4) for part in np.array_split(order, parts)]


def bars(distances: Floats) -> Floats:
    """The lengths of the finite 0-dimensional bars of the Vietoris-Rips filtration, sorted."""
    if not _has_gudhi():
        return spanning_tree(distances)
    import gudhi

    rips = gudhi.SimplexTree.create_from_array(distances * (1 - np.eye(len(distances))))
    rips.compute_persistence(homology_coeff_field=2, min_persistence=-1, persistence_dim_max=False)
    deaths: Floats = np.sort(rips.persistence_intervals_in_dimension(0)[:, 1])
    return deaths[:-1]


@functools.cache
def _has_gudhi() -> bool:
    return extras.installed("topology")


def spanning_tree(distances: Floats) -> Floats:
    """The same bars are the edges of a minimum spanning tree, found here by Prim's algorithm.

    gudhi's wheels carry GPL code, so it is an extra, and the default profile must run without it.
    """
    unreached = np.arange(len(distances)) > 0
    nearest, edges = np.where(unreached, distances[0], np.inf), []
    while unreached.any():
        point = nearest.argmin()
        edges.append(nearest[point])
        unreached[point] = False
        nearest = np.where(unreached, np.minimum(nearest, distances[point]), np.inf)
    return np.sort(edges)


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
    return np.array([(phd(window(m, PHD_TOKENS)), tle(window(m, TLE_TOKENS))) for m in middles])
