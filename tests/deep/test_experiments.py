"""The experiments on DART's features."""

import json
import re

import numpy as np
import pytest

import labelled
from labelled import HUMAN_PARAGRAPHS, MACHINE_PARAGRAPHS
from seamline.dart.choices import Choices
from seamline.features.sema import Graph
from seamline.profiles import catalogue
from seamline.research.dart import features, lengths, own_graphs, scores, weighing
from seamline.training.dart import texts

ORIGINS = [*texts.ORIGINS.values()]
WANT = Graph.read("(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b :time (n / now)))")
STAY = Graph.read("(w / want-01 :ARG0 (b / boy) :ARG1 (s / stay-01))")
DOG = Graph.read("(d / dog)")


class WordParser:
    """Makes a node of each word. The real parser would take minutes on these many sentences."""

    name = "words"

    def pieces(self, sentence):
        return [sentence]

    def parse(self, sentences):
        for place, sentence in enumerate(sentences):
            words = re.findall("[a-z]+", sentence.lower())
            nodes = "".join(f" :op{n} (w{n} / {word})" for n, word in enumerate(words, 1))
            yield {place: f"(a0 / and{nodes})"}


@pytest.fixture
def word_parser(home, monkeypatch):
    catalogue.use("fast")
    monkeypatch.setattr(Choices, "load_parser", lambda _: WordParser())


def test_f1_is_of_each_model_against_people_and_of_all_five():
    always = {model: [True] * 5 for model in scores.MODELS}
    assert scores.f1(ORIGINS, ORIGINS, always) == {"single": 66.7, "multi": 100, "humans_named": 0}
    assert scores.f1(ORIGINS, ORIGINS[::-1], always)["humans_named"] == 100


def test_cross_validation_gives_nothing_for_what_only_tells_the_group():
    groups, rng = [str(row // 5) for row in range(200)], np.random.default_rng(0)
    splits = [*scores.folds(groups)]
    assert all(not {groups[i] for i in a} & {groups[i] for i in b} for a, b in splits)
    noise = rng.normal(size=(200, 2))
    assert scores.of_classifier("tree", noise, ORIGINS * 40, splits)["multi"] < 30
    told = noise / 10 + np.arange(200)[:, None] % 5
    assert scores.of_classifier("tree", told, ORIGINS * 40, splits)["multi"] == 100


def test_features_help_only_if_they_tell_what_is_not_known():
    rng, truth = np.random.default_rng(0), np.arange(200) % 2
    known, noise = truth[:, None] + rng.normal(size=(200, 1)), rng.normal(size=(200, 4))
    labels, groups = [*map(str, truth)], [str(i // 2) for i in range(200)]
    assert weighing.gain(known, noise + truth[:, None], labels, groups)["helps"]
    assert not weighing.gain(known, noise, labels, groups)["helps"]
    assert weighing.gain(known[:6], noise[:6], labels[:6], groups[:6]) is None


def test_structure_counts_size_depth_and_reused_nodes():
    # Four nodes and one node, two edges deep and none, and the boy is used twice.
    assert features.structure([WANT, DOG])[:6] == [2.5, 1.5, 1, 1, 1 / 5, 1]


def test_each_sentence_is_compared_with_its_closest_rephrasing():
    assert features.by_sentence([WANT, DOG], [DOG, WANT]) == [1, 0, 1, 1, 1]
    assert features.by_sentence([WANT, DOG], [DOG]) == [0.5, 0.5, 0, 1, 0.5]


def test_overlap_by_role_tells_a_kept_agent_from_a_lost_patient():
    agent, patient, *_ = features.by_role([WANT], [STAY])
    assert (agent, patient) == (1.5 / 4, 0.5 / 3)


def test_a_text_is_cut_as_short_as_its_origin_is_in_the_paper_and_its_rephrasings_with_it():
    own = [(f"Word{n} and more{n}.", DOG) for n in range(8)]
    split = [(part, DOG) for n in range(8) for part in (f"Word{n}.", f"And more{n}.")]
    text = [own, split, own]
    assert [*map(len, lengths.cut(text, "xsum", "human"))] == [8, 16, 8]
    assert [*map(len, lengths.cut(text, "xsum", "Gemini 1.5 Flash"))] == [2, 4, 2]
    assert [*map(len, lengths.with_equal_rephrasings(text, "xsum", "human"))] == [8, 4, 2]


def test_dart_features_finds_the_origin_whose_rephrasings_differ(cli, word_parser, tmp_path):
    records = [
        {"text": text, "origin": origin, "group": str(group), "domain": "xsum"}
        | {"rephrasings": [MACHINE_PARAGRAPHS[-1] if origin == "human" else text] * 2}
        for group, text in enumerate(MACHINE_PARAGRAPHS[:5])
        for origin in ORIGINS
    ]
    path = labelled.write(tmp_path / "rephrased.jsonl", records)
    status, table, _ = cli("eval", "dart-features", "--rephrasings", path, "--out", tmp_path)
    found = json.loads((tmp_path / "dart-features.json").read_text())["f1"]
    assert (status, all(name in table for name in found)) == (0, True)
    assert found["The paper's four features, tree"]["single"] == 100
    assert found["The text's own graphs, tree"]["single"] < 67

    labelled.write(path, [records[0] | {"origin": "Claude"}])
    assert 'line 1: "origin" must be' in cli("eval", "dart-features", "--rephrasings", path)[2]
    labelled.write(path, records[:10])
    assert "at least 5 groups" in cli("eval", "dart-features", "--rephrasings", path)[2]


def test_dart_graphs_chooses_without_the_test_split_and_scores_evasive_texts(
    cli, word_parser, tmp_path, monkeypatch
):
    people = iter(HUMAN_PARAGRAPHS)

    def groups(split, count):
        for group in range(count):
            details = {"group": f"{split}{group}", "source": "evobench", "domain": "xsum"}
            for n, name in enumerate(texts.ORIGINS):
                text = MACHINE_PARAGRAPHS[(4 * group + n) % 12] if n else next(people)
                yield labelled.record(text, generator=name, family=name, **details)

    monkeypatch.setattr(texts, "matched", list)
    details = {"family": "", "group": "other", "source": "other", "domain": "xsum"}
    evasive = [
        labelled.record(MACHINE_PARAGRAPHS[0], task="humanized", **details),
        labelled.record(MACHINE_PARAGRAPHS[1], task="write", flags=["asked_casual"], **details),
        labelled.record(MACHINE_PARAGRAPHS[2], task="write", flags=["asked_plain"], **details),
    ]
    labelled.write(tmp_path / "train.jsonl", groups("train", 12))
    labelled.write(tmp_path / "calibration.jsonl", [*groups("calibration", 3), *evasive])

    def scored(test):
        labelled.write(tmp_path / "test.jsonl", test)
        assert cli("eval", "dart-graphs", "--corpus", tmp_path, "--out", tmp_path)[0] == 0
        return json.loads((tmp_path / "dart-graphs.json").read_text())

    first, second = scored(groups("test", 2)), scored(groups("test", 1))
    *validation, test, _ = first["f1"].items()
    assert validation == [*second["f1"].items()][:3]
    assert all(row["humans_flagged"] <= 100 * own_graphs.FALSE_ALARMS for _, row in validation)
    assert test[1]["single"] > 67
    assert [first["evasions"][kind]["texts"] for kind in ("humanized", "disguised")] == [1, 1]
