import json

import pytest

from samples import ROOT
from seamline.dart import gaps
from seamline.features.sema import Graph, score

REFERENCE = ROOT.parent / "shared" / "amr" / "sema_reference.jsonl"
WANTS = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))"
SLEEPS = "(s / sleep-01 :ARG0 (c / cat) :polarity -)"


def scored(test, gold):
    return score([Graph.read(test)], [Graph.read(gold)])


def test_a_graph_matches_itself_whatever_its_variables_are_called():
    assert scored("(x / want-01 :ARG0 (y / boy) :ARG1 (z / go-02 :ARG0 y))", WANTS) == (1, 1)


def test_precision_is_of_the_test_graph_and_recall_of_the_gold_one():
    assert scored("(w / want-01 :ARG0 (b / boy))", WANTS) == (1, 3 / 6)


def test_an_inverted_role_is_the_same_edge():
    assert scored("(c / cat :ARG0-of (s / sleep-01))", "(s / sleep-01 :ARG0 (c / cat))") == (1, 1)
    assert scored("(c / cat :mod (b / black))", "(b / black :domain (c / cat))") == (1, 1)


@pytest.mark.parametrize("junk", ["", "()", "(a / ", "no graph", "(a :ARG0 (b / boy))"])
def test_what_is_not_a_graph_is_refused(junk):
    with pytest.raises(ValueError, match=r"PENMAN|concept"):
        Graph.read(junk)


def test_gaps_are_both_precisions_and_then_both_recalls():
    assert gaps.between([WANTS, SLEEPS], [SLEEPS, None, WANTS], [SLEEPS]) == [1, 1, 1, 0.4]


def test_a_version_without_a_graph_gives_no_gaps():
    assert gaps.between([WANTS], [WANTS], [None]) is None


def test_it_agrees_with_the_authors_program_but_for_four_of_its_quirks():
    if not REFERENCE.is_file():
        pytest.skip(f"needs {REFERENCE}")
    differing = {}
    for pair in map(json.loads, REFERENCE.read_text().splitlines()):
        theirs, ours = pair["rev_9a4911c"], scored(pair["test"], pair["gold"])
        if ours != pytest.approx((theirs["precision"], theirs["recall"])):
            differing[pair["test"]] = ours
    assert [*differing.values()] == [
        (0.5, 0.1),  # Theirs counts one attribute three times, and so scores above 1.
        (1, 1),  # Theirs loses a second role between two nodes, so a graph differs from itself.
        (0.5, 0.5),  # Theirs drops `:mod` with a constant, so chapter 1 is chapter 2.
        (1, 1),  # Theirs minds a constant's case and quotation marks.
    ]
