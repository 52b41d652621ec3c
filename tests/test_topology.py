import gudhi
import numpy as np
import pytest
import skdim
from scipy.spatial.distance import cdist

from seamline.features import topology


def distances(points):
    return cdist(points, points)


def embedded(points, rng):
    """The same shape, turned at random in 50 dimensions."""
    return points @ np.linalg.qr(rng.normal(size=(50, 50)))[0][: points.shape[1]]


def sphere(dimension, count, rng):
    points = rng.normal(size=(count, dimension + 1))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def torus(dimension, count, rng):
    angles = rng.uniform(0, 2 * np.pi, (count, dimension))
    return np.hstack([np.cos(angles), np.sin(angles)])


@pytest.mark.parametrize("estimate", [topology.phd, topology.tle])
@pytest.mark.parametrize(
    ("shape", "dimension"), [(sphere, 1), (sphere, 2), (torus, 2), (sphere, 4)]
)
def test_the_dimension_of_a_known_manifold_is_found(estimate, shape, dimension):
    rng = np.random.default_rng(0)
    found = [estimate(distances(embedded(shape(dimension, 400, rng), rng))) for _ in range(3)]
    assert np.mean(found) == pytest.approx(dimension, rel=0.2)


@pytest.mark.parametrize(("estimate", "count"), [(topology.phd, 100), (topology.tle, 20)])
def test_the_papers_small_windows_still_rank_dimensions(estimate, count):
    rng = np.random.default_rng(0)
    found = [
        np.median([estimate(distances(sphere(dimension, count, rng))) for _ in range(9)])
        for dimension in (2, 4, 8)
    ]
    assert found == sorted(found)


@pytest.mark.parametrize(("count", "neighbours"), [(20, 19), (120, 20)])
@pytest.mark.filterwarnings("ignore::RuntimeWarning:skdim")
def test_tle_agrees_with_scikit_dimension(count, neighbours):
    points = np.random.default_rng(1).normal(size=(count, 7))
    expected = skdim.id.TLE().fit(points, n_neighbors=neighbours).dimension_pw_.mean()
    assert topology.tle(distances(points), neighbours) == pytest.approx(expected, rel=1e-6)


def test_the_bars_are_those_of_gudhi():
    points = np.random.default_rng(2).normal(size=(2, 100, 9))
    points[0, 7] = points[0, 3]
    sets = np.array([distances(one) for one in points])
    for found, one in zip(topology.bars(sets), sets, strict=True):
        rips = gudhi.SimplexTree.create_from_array(one)
        rips.compute_persistence(homology_coeff_field=2, min_persistence=-1)
        assert found == pytest.approx(
            np.sort(rips.persistence_intervals_in_dimension(0)[:, 1])[:-1]
        )


@pytest.mark.parametrize("lengths", [[1], [3, 2], [60, 1, 70]])
def test_tiny_and_repetitive_windows_give_numbers(lengths):
    for points in (np.zeros((sum(lengths), 3)), np.arange(sum(lengths))[:, None] % 3):
        found = topology.sentence_dimensions(distances(points), lengths)
        assert found.shape == (len(lengths), 2)
        assert np.isfinite(found).all()


def test_each_sentence_is_measured_where_it_stands():
    rng = np.random.default_rng(3)
    points = np.vstack([embedded(sphere(d, 100, rng), rng) for d in (2, 9)])
    flat, deep = topology.sentence_dimensions(distances(points), [100, 100])
    assert (deep > 1.5 * flat).all()
