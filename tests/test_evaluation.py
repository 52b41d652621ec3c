import json
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import transformers
from tslearn.metrics import cdist_gak

import roft_files
import tiny_models
from samples import CORPUS, MACHINE_SENTENCES
from seamline.research.roft import cases, experiments, figures
from seamline.research.roft.baselines import catalogue, classifier, detect_gpt, dimensions
from seamline.research.roft.baselines.alignment import AlignmentKernel
from seamline.research.roft.method import Method, Task
from seamline.research.roft.study import Study, texts_of
from seamline.states import HUMAN, MACHINE
from seamline.training.corpus import Text

METHODS = catalogue.methods(catalogue.Models())


@pytest.fixture(scope="module")
def small(tiny_server):
    """The methods with the smallest models that serve. Dimensions need real embeddings."""
    models = catalogue.Models(
        perplexity={"gpt2": tiny_models.LLAMA},
        embeddings=tiny_models.published("sentence-transformers/all-MiniLM-L6-v2"),
        classifier=str(tiny_server.folder(tiny_models.BERT)),
        chat=str(tiny_server.folder(tiny_models.LLAMA)),
    )
    return catalogue.methods(models)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return roft_files.write(tmp_path_factory.mktemp("roft") / "roft.csv", roft_files.rows(80))


@pytest.fixture(scope="module")
def study(data):
    return Study(data, None, data.parent / "work", 24)


def test_the_figures_are_the_papers():
    found = figures.scored(np.array([1, 5, 10, 10]), np.array([1, 6, 7, 10]))
    assert [found[name]["value"] for name in ("acc", "soft_acc1", "mse")] == [0.5, 0.75, 2.5]
    assert found["acc"]["interval"] == [0.15, 0.85]
    assert found["mse"]["interval"][0] < 2.5 < found["mse"]["interval"][1]


def test_a_sample_has_each_onset_equally_often_and_no_text_twice():
    texts = [
        Text(
            [f"{n}.{i}" for i in range(24)],
            [MACHINE if n % 5 and i >= 12 else HUMAN for i in range(24)],
            "",
            "",
            "",
        )
        for n in range(60)
    ]
    drawn = texts_of(cases.draw(texts, 50, seed=0))
    assert Counter(text.onset for text in drawn) == dict.fromkeys(range(1, 11), 5)
    assert len({text.sentences[0].partition(".")[0] for text in drawn}) == 50
    assert all(len(text.sentences) == 10 for text in drawn)


def backwards(model, sentences, count):
    """Perturbs in no time. T5's perturbations have a test of their own."""
    return [[" ".join(sentence.split()[::-1]) for sentence in sentences]]


@pytest.mark.parametrize(
    "name", ["length", "gpt2-lr", "gpt2-gb", "gpt2-gbr", "phd", "tle", "roberta", "detectgpt-lr"]
)
def test_a_method_beats_every_constant_answer_on_texts_that_it_was_not_fitted_on(
    small, tiny_hub, study, name, monkeypatch
):
    monkeypatch.setattr(classifier, "EPOCHS", 60)
    monkeypatch.setattr(classifier, "_RATE", 2e-3)
    monkeypatch.setattr(detect_gpt, "perturbed", backwards)
    task = Task(study, texts_of(study.test))
    assert not any(text.sentences == seen.sentences for text in task.test for seen in task.train)
    truth = np.array([text.onset for text in task.test])
    assert np.mean((small[name].onsets(task) - truth) ** 2) < truth.var()


def test_the_chat_models_last_human_sentence_is_the_one_before_the_onset(small, study):
    found = small["chat"].onsets(Task(study, texts_of(study.test)[:2]))
    assert found.tolist() == [tiny_models.DIGIT + 1] * 2


def test_a_perturbation_changes_some_words_of_each_sentence():
    (version,) = detect_gpt.perturbed(catalogue.Models.perturber, MACHINE_SENTENCES[:3], 1)
    for changed, sentence in zip(version, MACHINE_SENTENCES, strict=False):
        assert 0.5 < np.mean([word in changed.split() for word in sentence.split()]) < 1
        assert "<" not in changed


def test_the_classifier_sees_all_ten_sentences_of_a_long_text(tiny_server):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_server.folder(tiny_models.BERT))
    ids = classifier.joined(tokenizer, ["word " * 200] * 9 + ["The end [SEP]."])
    assert (len(ids), ids.count(tokenizer.sep_token_id)) == (512, 10)
    assert "the end" in tokenizer.decode(ids)


def test_the_alignment_kernel_is_tslearns_and_holds_for_long_series():
    rng = np.random.default_rng(0)
    series = [rng.normal(2, 0.3, length) for length in (30, 1, 600, 7, 31)]
    kernel = AlignmentKernel(series)
    expected = cdist_gak(series, sigma=kernel.sigma)
    assert np.array([kernel(one) for one in series]) == pytest.approx(expected, rel=1e-6, abs=1e-99)


def test_the_best_split_outvotes_a_stray_window():
    sentences = np.repeat(np.arange(10), 2)
    log_odds = np.where(sentences >= 6, 1.0, -1.0)
    log_odds[3] = 2
    assert dimensions.best_split(log_odds, sentences) == 6
    assert dimensions.best_split(-np.ones(20), sentences) == 10


def test_a_part_that_is_left_out_is_not_fitted_on(data, monkeypatch):
    monkeypatch.setattr(experiments, "_FEWEST_TEXTS", 3)
    tasks = []
    method = Method("spy", lambda task: tasks.append(task) or METHODS["majority"].onsets(task))
    found = experiments.transfers(Study(data, None, data.parent / "work", 64), method)
    assert (set(found["domain"]), set(found["generator"])) == (
        {"Recipes", "Short Stories"},
        {"gpt2", "davinci"},
    )
    for task, kind in zip(tasks[1:], ["domain"] * 2 + ["generator"] * 2, strict=True):
        (part,) = {getattr(text, kind) for text in task.test}
        assert part not in {getattr(text, kind) for text in task.train}


def test_eval_writes_figures_tables_and_plots(data, tmp_path, cli, monkeypatch):
    monkeypatch.setattr(experiments, "_FEWEST_TEXTS", 3)
    monkeypatch.setattr(experiments, "_MOST_PARTS", 1)
    status, out, _ = cli(
        "eval", "majority", "fast", "--corpus", data, "--texts", 32, "--out", tmp_path
    )
    assert (status, out) == (0, (tmp_path / "tables.md").read_text())
    assert out.count("| `fast` |") == out.count("| Majority class |") == 3
    majority, fast = json.loads((tmp_path / "results.json").read_text())["methods"].values()
    assert fast["in_domain"]["acc"]["value"] > majority["in_domain"]["acc"]["value"]
    assert np.trace(fast["confusion"]) / 16 == pytest.approx(
        fast["in_domain"]["acc"]["value"], 0.01
    )
    assert {path.stem for path in tmp_path.glob("*.png")} == {
        "confusion-majority",
        "confusion-fast",
        "reliability-fast",
    }


def test_eval_adds_to_earlier_results_and_never_mixes_two_kinds_of_data(data, tmp_path, cli):
    options = "--corpus", data, "--transfer", "none", "--out", tmp_path / "out"
    assert cli("eval", "length", *options, "--work", tmp_path / "one")[0] == 0
    status, out, _ = cli("eval", "majority", "length", *options, "--work", tmp_path / "two")
    assert status == 0
    assert out.index("| Majority class |") < out.index("| Sentence length")
    assert len(list((tmp_path / "two").glob("*-onsets.json"))) == 1
    status, _, err = cli("eval", "majority", *options, "--texts", "30")
    assert (status, (tmp_path / "out/tables.md").read_text()) == (1, out)
    assert "from other data, or another --texts" in err


def test_phi_is_scored_when_it_is_named_and_only_then(data, tiny_hub, tmp_path, cli, monkeypatch):
    monkeypatch.setattr(catalogue, "PHI", tiny_models.PHI)
    two = {
        n: m
        for n, m in catalogue.methods(catalogue.Models()).items()
        if n in ("majority", "phi-lr")
    }
    monkeypatch.setattr(catalogue, "methods", lambda _: two)
    monkeypatch.setattr("seamline.profiles.catalogue.names", list)
    options = "--corpus", data, "--texts", 24, "--transfer", "none", "--out", tmp_path
    assert "Phi" not in cli("eval", *options)[1]
    assert "| Phi-1.5 surprisal + logistic regression |" in cli("eval", "phi-lr", *options)[1]
    majority, phi = json.loads((tmp_path / "results.json").read_text())["methods"].values()
    assert phi["in_domain"]["mse"]["value"] < majority["in_domain"]["mse"]["value"] / 2


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("train", "--corpus"),
        ("train --deep", "--corpus"),
        ("train --parser", "--parser"),
        ("validate views", "--corpus"),
        ("eval", "--corpus"),
        ("eval fast", "--corpus"),
        ("eval dart", "--corpus"),
    ],
)
def test_a_missing_default_folder_is_named_with_its_option(
    cli, tmp_path, monkeypatch, command, option
):
    (tmp_path / "clone").mkdir()
    monkeypatch.chdir(tmp_path / "clone")
    status, _, err = cli(*command.split())
    assert status == 1
    assert f"the default folder {tmp_path / 'shared'}" in err
    assert f"Name your own with {option}" in err


def test_an_unknown_name_and_a_bad_test_line_are_named(data, tmp_path, cli):
    assert "methods are: majority, length" in cli("eval", "best", "--corpus", data)[2]
    (tmp_path / "test.jsonl").write_text('\n{"text": "One.", "sentence_starts": [0]}')
    options = "--corpus", data, "--test", tmp_path / "test.jsonl", "--out", tmp_path
    status, _, err = cli("eval", "fast", *options)
    assert status == 1
    assert 'line 2: "sentence_starts" is not ten' in err


def test_a_profiles_figures_are_those_of_the_benchmarks_scorer(tmp_path, cli):
    if not (bench := CORPUS.parent / "bench").is_dir():
        pytest.skip("the benchmark is not beside the clone")
    lines = (bench / "boundary.jsonl").read_bytes().splitlines()[::8]
    (test := tmp_path / "boundary.jsonl").write_bytes(b"\n".join(lines))
    command = f"'{sys.executable}' -m seamline check --batch -"
    options = "--model", "fast", "--bench", tmp_path, "--command", command
    scorer = subprocess.check_output([sys.executable, bench / "score.py", "boundary", *options])
    theirs = json.loads(scorer)["boundary"]
    assert cli("eval", "fast", "--test", test, "--transfer", "none", "--out", tmp_path)[0] == 0
    ours = json.loads((tmp_path / "results.json").read_text())["methods"]["fast"]["in_domain"]
    for name, same in {"acc": "guess_exact", "soft_acc1": "guess_within_one"}.items():
        assert ours[name] == {"value": theirs[same]["share"], "interval": theirs[same]["interval"]}
    assert ours["mse"]["value"] == pytest.approx(theirs["guess_mse"], abs=0.006)
