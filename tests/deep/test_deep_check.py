import json
from collections import Counter
from dataclasses import replace

import pytest

from samples import CORPUS, HUMAN, MACHINE, MACHINE_SENTENCES, MIXED, long_text
from seamline.dart import deep_check, trees
from seamline.dart.choices import Choices
from seamline.dart.classifier import Classifier
from seamline.dart.server_rephraser import Server
from seamline.profiles import catalogue
from seamline.text.document import count_words
from seamline.training.dart import texts

from .data import HUMAN_SENTENCE, LONG_GRAPHS, REPHRASINGS, answering, completion

SHORT = MACHINE_SENTENCES[0]


@pytest.fixture
def chosen(home):
    catalogue.use("fast")


@pytest.fixture
def scripted(chosen):
    """The rephraser is a server whose replies are known."""
    with answering([*map(completion, REPHRASINGS)]) as server:
        replace(Choices.load(), server=Server(server.url, "any")).save()
        yield


def deep(cli, text):
    status, out, err = cli("check", "--deep", "--json", "-", stdin=text.encode())
    assert status == 0, err
    return json.loads(out)["dart"]


def test_the_sample_is_the_machine_span(fast):
    passages, sample = deep_check.sample(MIXED, fast.check(MIXED)["spans"])
    assert MIXED[sample["start"] : sample["end"]] == " ".join(p.text for p in passages) == MACHINE


def test_of_a_long_text_without_a_span_the_first_sentences_are_the_stated_sample():
    _, sample = deep_check.sample(text := long_text(1000), [])
    assert sample["start"] == 0
    assert 100 < sample["words"] == count_words(text[: sample["end"]]) <= 150
    assert sample["of_words"] > 1000


def test_a_parser_that_is_gone_is_named_with_the_way_back(cli, home, tmp_path):
    Choices(parser=tmp_path / "moved").save()
    status, _, err = cli("check", "--deep", "-", stdin=HUMAN.encode())
    assert (status, "moved is gone" in err, "deep parser compact" in err) == (1, True, True)
    assert (cli("deep", "parser", "compact")[0], Choices.load().parser) == (0, None)


def test_the_classifiers_option_is_refused_in_other_training(cli):
    status, _, err = cli("train", "--deep-texts", 5)
    assert (status, "goes with --deep" in err) == (2, True)


def test_as_it_ships_it_rephrases_twice_compares_the_meanings_and_gives_no_opinion(cli, home):
    catalogue.use("fast")
    status, out, _ = cli(
        "check", "--deep", "--batch", "-", stdin=json.dumps({"text": SHORT}).encode()
    )
    dart = json.loads(out)["dart"]
    assert (status, len({SHORT, *dart["rephrasings"]})) == (0, 3)
    concepts = {node["concept"] for node in dart["meanings"][0]["nodes"]}
    assert {"play-01", "role", "landscape"} <= concepts
    assert (dart["origin"], dart["accuracy"], dart["reason"]) == (None, None, "no_opinion")


def test_without_a_classifier_there_are_gaps_and_no_origin(cli, scripted):
    dart = deep(cli, SHORT)
    assert (dart["origin"], dart["reason"]) == (None, "no_classifier")
    assert [0 <= gap <= 1 for gap in dart["precision"] + dart["recall"]] == [True] * 4


def test_a_refusal_is_reported_and_not_scored(cli, chosen):
    with answering(completion("I'm sorry, but I cannot help with that.")) as server:
        replace(Choices.load(), server=Server(server.url, "any")).save()
        dart, short = deep(cli, SHORT), deep(cli, "Only five words stand here.")
        shown = cli("check", "--deep", "-", stdin=SHORT.encode())[1]
    assert (dart["reason"], dart["precision"], dart["origin"]) == ("refusal", None, None)
    assert short["reason"] == "too_short"
    assert "refused to rephrase" in shown


def test_a_classifier_answers_for_its_own_pair_alone(home):
    rows = [[0.9] * 4, [0.8] * 4, [0.2] * 4, [0.1] * 4]
    for kind in ("tree", "svm"):
        Classifier("one", "parser", kind, rows, ["GPT-4o"] * 2 + ["human"] * 2, 0.5).save()
        found = Classifier.of("one", "parser")
        assert [found.origin([gap] * 4) for gap in (0.85, 0.15)] == ["GPT-4o", "human"]
    assert Classifier.of("another", "parser") is Classifier.of("one", "another") is None


def test_a_classifier_that_a_release_stored_still_answers(home):
    home.mkdir()
    pair = "HuggingFaceTB/SmolLM2-360M-Instruct", "amr-6955473d6ec9c939"
    stored = {"format": 1, "rephraser": pair[0], "parser": pair[1], "kind": "svm", "accuracy": 0.25}
    stored |= {"gaps": [[0.9] * 4, [0.1] * 4], "origins": ["GPT-4o", "human"]}
    (home / "deep-classifier-7ccbf465c354bc8a.json").write_text(json.dumps(stored))
    assert Classifier.of(*pair).origin([0.8] * 4) == "GPT-4o"


@pytest.mark.parametrize(
    ("origin", "flagged", "first", "withheld"),
    [
        ("human", False, None, False),
        ("human", True, "openai", True),
        ("GPT-4o", False, None, True),
        ("GPT-3.5", True, "openai", False),
        ("GPT-4o", True, "claude", True),
        ("Llama 3 70B", True, "llama", False),
    ],
)
def test_an_origin_must_agree_with_the_verdict_and_the_source(origin, flagged, first, withheld):
    source = first and {"family": None, "candidates": [{"family": first, "probability": 0.4}]}
    assert deep_check.contradicts(origin, [{"start": 0, "end": 1}] * flagged, source) == withheld


@pytest.mark.parametrize(
    ("origin", "said"),
    [("human", "guesses that a person wrote it"), ("GPT-4o", "contradicts the check above")],
)
def test_no_model_is_named_for_a_text_that_is_not_flagged(cli, scripted, merged, origin, said):
    Classifier("any on a server", merged.name, "tree", [[0.5] * 4], [origin], 0.25).save()
    status, out, _ = cli("check", "--deep", "-", stdin=HUMAN_SENTENCE.encode())
    assert (status, said in out, "GPT" in out) == (0, True, False)
    assert "The first version repeats 0% of the text's ideas" in out
    assert f"First version: {REPHRASINGS[0]}" in out


def test_a_tree_shows_what_was_lost_and_gained_and_not_what_moved():
    own = ["(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b :polarity -))", None, "(d / dog)"]
    new = ["(w / want-01 :ARG0 (b / boy :poss (d / dog)) :ARG1 (s / stay-01 :mod (h / here)))"]
    first, last = trees.compared(["One.", "Two.", "Three."], own, new)
    assert [(n["role"], n["concept"], n["parent"], n["change"]) for n in first["nodes"]] == [
        (None, "want-01", None, None),
        (":ARG0", "boy", 0, None),
        (":ARG1", "go-02", 0, "lost"),
        (":ARG0", "boy", 2, None),
        (":polarity", "-", 2, "lost"),
        (":ARG1", "stay-01", 0, "gained"),
        (":mod", "here", 5, "gained"),
    ]
    assert (last["sentence"], [node["change"] for node in last["nodes"]]) == ("Three.", [None])


def test_a_classifier_is_fitted_scored_and_then_gives_an_origin(cli, scripted, tmp_path):
    records = [
        {"text": text, "machine_spans": [[0, len(text)]] * (name != "human"), "generator": name}
        | {"family": "", "group": "one", "source": "evobench", "domain": "xsum"}
        for name, text in zip(texts.ORIGINS, LONG_GRAPHS, strict=True)
    ]
    for split in ("train", "calibration", "test"):
        (tmp_path / f"{split}.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert cli("train", "--deep", "--corpus", tmp_path)[0] == 0
    status, table, _ = cli("eval", "dart", "--corpus", tmp_path, "--out", tmp_path)
    scores = json.loads((tmp_path / "dart.json").read_text())
    assert (status, scores["texts"], scores["unscored"]) == (0, {"train": 5, "test": 5}, 0)
    assert [name in table for name in scores["f1"]] == [True] * 4
    assert "on other data | 96.5 | 81.2" in table
    dart = deep_check.DeepCheck(Choices.load()).check(HUMAN_SENTENCE, None)
    assert (dart["origin"] in texts.ORIGINS.values(), dart["reason"]) == (True, None)
    assert dart["accuracy"] >= 0.2


def test_the_corpus_gives_groups_of_five_origins_and_like_length(tmp_path):
    if not CORPUS.is_dir():
        pytest.skip(f"needs the corpus in {CORPUS}")
    drawn = texts.draw(CORPUS, "calibration", 60, tmp_path)
    assert Counter(text.generator for text in drawn) == dict.fromkeys(texts.ORIGINS.values(), 12)
    assert {text.domain for text in drawn} == {"xsum", "writingprompts", "pubmed"}
    words = [sum(t.words.sum() for t in drawn if t.generator == o) for o in texts.ORIGINS.values()]
    assert max(words) < 1.1 * min(words)
