from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from seamline.backbones.windows import Reach, plan
from seamline.detect.decoder import decode
from seamline.training import networks

SCORES = arrays(float, st.tuples(st.integers(1, 7), st.just(3)), elements=st.floats(-8, 8))


def every_labelling(scores):
    weights = {}
    for labels in product([False, True], repeat=len(scores)):
        steps = zip(scores, (False, *labels), labels, strict=False)
        weights[labels] = np.exp(sum(s @ [now, now > was, now < was] for s, was, now in steps))
    return weights


@given(SCORES)
def test_the_decoder_agrees_with_counting_every_labelling(scores):
    weights = {labels: w for labels, w in every_labelling(scores).items() if any(labels)}
    total, decoding = sum(weights.values()), decode(scores)
    assert decoding.log_odds == pytest.approx(np.log(total), abs=1e-6)
    for i in range(len(scores)):
        starting = sum(w for labels, w in weights.items() if labels.index(True) == i)
        assert decoding.onsets[i] == pytest.approx(starting / total, abs=1e-6)
        holding = sum(w for labels, w in weights.items() if labels[i])
        assert decoding.machine[i] == pytest.approx(holding / total, abs=1e-6)
    best = max(w for labels, w in weights.items() if labels.index(True) == decoding.onset)
    assert weights[tuple(decoding.labels)] == pytest.approx(best)


@given(SCORES)
def test_the_range_holds_the_onset_and_nine_tenths_of_the_probability(scores):
    decoding = decode(scores)
    earliest, latest = decoding.onset_range()
    assert 0 <= earliest <= decoding.onset <= latest < len(scores)
    assert decoding.onsets[earliest : latest + 1].sum() > 0.9 - 1e-9


def test_training_fits_the_chain_that_the_decoder_reads():
    scores, labels = np.random.default_rng(0).normal(size=(4, 3)), (False, True, True, False)
    weights = every_labelling(scores)
    loss = networks.chain_loss(
        torch.tensor(scores)[None], torch.tensor([labels]).double(), torch.ones(1, 4, dtype=bool)
    )
    assert float(loss) == pytest.approx(-np.log(weights[labels] / sum(weights.values())))


def test_a_fitted_network_runs_without_torch_and_reads_its_neighbours():
    rows = list(np.random.default_rng(0).normal(size=(200, 6, 2)))
    labels = [[False, *(text[:-1, 0] > 0)] for text in rows]
    design = networks.Design([(1, 8), (3, 2)], networks.sentence_loss, 40, 3e-2, 0)
    network = networks.fit(design, rows, labels)
    assert np.mean([(network(r)[:, 0] > 0) == y for r, y in zip(rows, labels, strict=True)]) > 0.9


@given(
    st.lists(st.integers(1, 150), min_size=1, max_size=60), st.integers(0, 40), st.integers(0, 40)
)
def test_windows_score_every_sentence_once_and_keep_their_size(lengths, before, after):
    windows = plan(lengths, Reach(100, before, after))
    assert [i for w in windows for i in range(w.first, w.last)] == [*range(len(lengths))]
    for w in windows:
        assert w.start <= w.first < w.last <= w.end
        assert sum(lengths[w.start : w.end]) <= 100 or w.end - w.start == 1
