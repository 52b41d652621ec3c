from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from seamline.backbones.windows import Reach, plan
from seamline.detect import decoder
from seamline.detect.decoder import decode
from seamline.states import EDITED, HUMAN, MACHINE, STATES
from seamline.training.networks import Sliding

SHAPES = st.tuples(st.integers(1, 5), st.just(len(decoder.SCORES)))
SCORES = arrays(float, SHAPES, elements=st.floats(-8, 8))


def every_labelling(scores):
    named = [dict(zip(decoder.SCORES, row, strict=True)) for row in scores]
    weights = {}
    for labels in product(range(len(STATES)), repeat=len(scores)):
        names = [STATES[state] for state in (HUMAN, *labels)]
        steps = zip(named, names, names[1:], strict=False)
        weights[labels] = np.exp(sum(s.get(b, 0) + s.get(f"{a} to {b}", 0) for s, a, b in steps))
    return weights


@given(SCORES)
def test_the_decoder_agrees_with_counting_every_labelling(scores):
    every, decoding = every_labelling(scores), decode(scores)
    weights = {labels: w for labels, w in every.items() if MACHINE in labels}
    total, without = sum(weights.values()), sum(w for k, w in every.items() if MACHINE not in k)
    assert decoding.log_odds == pytest.approx(np.log(total / without), abs=1e-6)
    for i in range(len(scores)):
        starting = sum(w for labels, w in weights.items() if labels.index(MACHINE) == i)
        assert decoding.onsets[i] == pytest.approx(starting / total, abs=1e-6)
        holding = sum(w for labels, w in weights.items() if labels[i] == MACHINE)
        assert decoding.machine[i] == pytest.approx(holding / total, abs=1e-6)
        edited = sum(w for labels, w in every.items() if labels[i] == EDITED)
        assert decoding.edited[i] == pytest.approx(edited / (total + without), abs=1e-6)
    possible = {k: w for k, w in weights.items() if k.index(MACHINE) == decoding.onset}
    marked = [w for k, w in possible.items() if [s == MACHINE for s in k] == decoding.labels]
    assert max(marked) == pytest.approx(max(possible.values()))


@given(SCORES)
def test_the_range_holds_the_onset_and_nine_tenths_of_the_probability(scores):
    decoding = decode(scores)
    earliest, latest = decoding.onset_range()
    assert 0 <= earliest <= decoding.onset <= latest < len(scores)
    assert decoding.onsets[earliest : latest + 1].sum() > 0.9 - 1e-9


def test_training_fits_the_chain_that_the_decoder_reads():
    scores = np.random.default_rng(0).normal(size=(2, 4, len(decoder.SCORES)))
    states, lengths = np.array([[0, 2, 2, 1], [1, 2, 0, 0]]), np.array([4, 2])
    losses, gradient = decoder.loss(scores, states, lengths)
    for own, labels, length, loss in zip(scores, states, lengths, losses, strict=True):
        weights = every_labelling(own[:length])
        assert loss == pytest.approx(-np.log(weights[*labels[:length]] / sum(weights.values())))
    for place in np.ndindex(scores.shape):
        moved = scores.copy()
        moved[place] += 1e-6
        slope = (decoder.loss(moved, states, lengths)[0] - losses).sum() / 1e-6
        assert gradient[place] == pytest.approx(slope, abs=1e-4)


def test_a_network_gives_the_same_without_torch():
    rows, network = np.random.default_rng(0).normal(size=(9, 4)), Sliding(4, [(1, 8), (3, 2)])
    expected = network(torch.tensor((rows - 1) / 2).float()).detach().numpy()
    assert network.exported(mean=1, scale=2)(rows) == pytest.approx(expected, abs=2e-3)


@given(
    st.lists(st.integers(1, 150), min_size=1, max_size=60), st.integers(0, 40), st.integers(0, 40)
)
def test_windows_score_every_sentence_once_and_keep_their_size(lengths, before, after):
    windows = plan(lengths, Reach(100, before, after))
    assert [i for w in windows for i in range(w.first, w.last)] == [*range(len(lengths))]
    for w in windows:
        assert w.start <= w.first < w.last <= w.end
        assert sum(lengths[w.start : w.end]) <= 100 or w.end - w.start == 1
