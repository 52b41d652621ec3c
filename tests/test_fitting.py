"""The parts of training that can be checked on numbers whose answer is known."""

import sys

import numpy as np
import pytest

from samples import HUMAN
from seamline.errors import SeamlineError
from seamline.families import FAMILIES
from seamline.profiles.calibration import Thresholds
from seamline.states import HUMAN as HUMAN_STATE
from seamline.states import MACHINE
from seamline.training import boosting, calibrate, fit_views, mixtures, pools, prose, source
from seamline.training.corpus import Text


def text(family="human", name="s", sentences=("One two three.",)):
    return Text(
        list(sentences),
        [HUMAN_STATE if family == "human" else MACHINE] * len(sentences),
        family,
        "g",
        name,
    )


def test_trees_learn_what_a_line_cannot_and_lightgbm_stays_out_of_this_process():
    rng = np.random.default_rng(0)
    rows, unseen = rng.normal(size=(2, 2000, 3))
    labels = np.abs(rows[:, 1]) + rows[:, 0] / 2 > 0.8
    trees = boosting.fit(rows, labels, np.ones(2000), np.zeros(2000), np.arange(2000) % 3, rising=1)
    assert np.mean((trees(unseen) > 0) == (np.abs(unseen[:, 1]) + unseen[:, 0] / 2 > 0.8)) > 0.9
    assert (trees(unseen + np.array([1, 0, 0])) >= trees(unseen) - 1e-9).all()
    assert np.isnan(trees(np.array([[np.nan, 0, 0]]))).all()
    assert "lightgbm" not in sys.modules


def test_trees_add_next_to_nothing_where_validation_gives_no_support():
    rng = np.random.default_rng(1)
    rows, labels = rng.normal(size=(1000, 5)), rng.random(1000) < 0.5
    trees = boosting.fit(rows, labels, np.ones(1000), np.zeros(1000), np.arange(1000) % 3, rising=0)
    assert trees(rows).std() < 0.1


def test_a_family_that_writes_two_genres_in_opposite_ways_is_still_told_apart():
    centres = {("claude", "a"): (3, 3), ("claude", "b"): (-3, -3)}
    centres |= {("llama", "a"): (3, -3), ("llama", "b"): (-3, 3)}
    cells = list(centres) * 50
    rows = np.array([centres[cell] for cell in cells]) + np.random.default_rng(0).normal(
        size=(200, 2)
    )
    scores = mixtures.fit(rows, [text(*cell) for cell in cells], shrinkage=0.1)(rows)
    found = scores.reshape(200, len(FAMILIES), -1).max(axis=2).argmax(axis=1)
    assert (
        np.mean([FAMILIES[i] == family for i, (family, _) in zip(found, cells, strict=True)]) > 0.95
    )


def test_the_source_leans_on_the_view_that_knows_and_is_right_as_often_as_it_is_set_to_be():
    def cases(seed, lead=2):
        rng = np.random.default_rng(seed)
        truth, scores = rng.integers(8, size=3000), rng.normal(size=(3000, 2, len(FAMILIES)))
        scores[np.arange(3000), 0, truth] += lead
        return source.Cases(scores, np.full(3000, 100), truth)

    head = source.fit(cases(0))
    assert head.weights[:, 0] == pytest.approx([2, 0], abs=0.2)
    sharpness, threshold = source.calibrate(head, cases(1), cases(3))
    chances = np.exp(sharpness * (unseen := cases(2)).logits(head))
    named = chances.max(axis=1) / chances.sum(axis=1) >= threshold
    right = (chances.argmax(axis=1) == unseen.truth)[named]
    assert right.mean() == pytest.approx(source.RIGHT_WHEN_NAMED, abs=0.03)
    # Where new genres are harder, a name needs more.
    assert source.calibrate(head, cases(1), cases(3, lead=1.3))[1] > threshold + 0.05


def test_the_threshold_rises_for_a_kind_of_writer_who_would_be_flagged_too_often():
    scores = np.random.default_rng(0).normal(size=20_000)
    scores[:50] += 2
    doubt = Thresholds(0.05, [100], [1.65])

    def flagged(kinds):
        scored = calibrate.Scored([text(name=kind) for kind in kinds], scores, [], 0 * scores)
        return scored.margins(doubt) > calibrate._rise(doubt, scored, [])

    assert flagged(["all"] * 20_000).mean() == pytest.approx(calibrate.FLAG_RATE, abs=1e-4)
    assert flagged(["all"] * 20_000)[:50].mean() > 0.1
    assert flagged(["poets"] * 50 + ["others"] * 19_950)[:50].mean() <= 0.02


def test_mining_puts_the_most_machine_like_human_text_first():
    texts = [text(name=name) for name in "abc"]
    rows = [np.array(scores) for scores in ([-3, -2, -4], [-5, 2, 4], [0, 0, 0])]
    assert [found.source for found in fit_views.hardest(texts, rows, 2)] == ["b", "c"]


def test_an_opening_is_the_fewest_sentences_that_reach_the_length():
    whole = text(sentences=["One two three."] * 5)
    assert [len(pools.opening(whole, words).sentences) for words in (3, 4, 99)] == [1, 2, 5]


def test_no_work_of_prose_is_in_two_splits_and_a_missing_one_is_named(tmp_path, monkeypatch):
    works = [work for split in prose._WORKS.values() for work in split]
    assert len(works) == len(set(works))
    with pytest.raises(SeamlineError, match="debian-handbook"):
        list(prose.records(tmp_path, "train"))
    (tmp_path / "a.html").write_text(f"<p>{HUMAN}</p>" * 40)
    monkeypatch.setitem(prose._WORKS, "train", {"manual": "*.html"})
    sizes = [len(record["text"].split()) for record in prose.records(tmp_path, "train")]
    assert len(sizes) > 3
    assert all(290 < size < 800 for size in sizes)
