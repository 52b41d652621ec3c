import functools
import json
from itertools import groupby

import pytest
import torch

import labelled
import seamline
import tiny_models
from samples import HUMAN, MACHINE, MIXED
from seamline import states
from seamline.backbones import encoder_input
from seamline.detect.evidence import Evidence
from seamline.features.views import read_whole
from seamline.profiles.manifest import Manifest
from seamline.text.document import prepare
from seamline.training import cache, corpus, encoder, encoder_graph, examples, fine_tuning, sample
from seamline.training.corpus import Text
from seamline.training.plan import Plan
from seamline.training.views import Views

RECORD = {"text": f"{HUMAN} {MACHINE}", "family": "claude", "group": "g", "source": "s"}
SMALL = (
    "--encoder-texts 16 --second-round-texts 12 --probe-texts 12 --held-out-texts 24 "
    "--human-texts 4 --generated-texts 8 --precision-texts 2"
)


def read(tmp_path, *records):
    (tmp_path / "train.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return corpus.read(tmp_path / "train.jsonl", "train", tmp_path / "work")


def test_sentences_are_labelled_by_the_spans(tmp_path):
    (text,) = read(tmp_path, {**RECORD, "machine_spans": [[len(HUMAN) + 1, len(RECORD["text"])]]})
    assert " ".join(text.sentences[text.onset :]) == MACHINE
    assert all(text.machine[text.onset :])


def test_a_grammar_fix_is_human_and_a_rewording_is_edited(tmp_path):
    def version(task, changed):
        words = ["other" if i % 10 < changed else word for i, word in enumerate(HUMAN.split())]
        text = " ".join(words)
        return {**RECORD, "text": text, "machine_spans": [[0, len(text)]], "task": task}

    original = {**RECORD, "text": HUMAN, "machine_spans": []}
    versions = version("polish", 1), version("polish", 3), version("rewrite", 6)
    found = [text.state for text in read(tmp_path, original, *versions)]
    assert found == [states.HUMAN, states.HUMAN, states.EDITED, states.MACHINE]


def test_a_disguised_text_teaches_nothing_of_its_family(tmp_path):
    record = {**RECORD, "machine_spans": [[0, len(RECORD["text"])]]}
    texts = read(tmp_path, *({**record, "flags": [f"asked_{how}"]} for how in ("plain", "casual")))
    assert [text.family for text in texts] == ["claude", "unknown"]


def test_a_bad_record_is_named_by_its_line(tmp_path):
    with pytest.raises(seamline.SeamlineError, match='line 2: "machine_spans" is missing'):
        read(tmp_path, {**RECORD, "machine_spans": []}, RECORD)


def made(state, group, count=40, source="s"):
    word = states.STATES[state]
    sentences = [f"{word} {group}, and sentence {n} {'is long ' * 7}." for n in range(count)]
    return Text(sentences, [state] * count, "claude", f"{group}", source, task="write")


def test_examples_keep_their_labels_and_have_passages_anywhere_and_slips_on_both_sides():
    texts = [made(state, group) for group in range(9) for state in range(3)]
    drawn = examples.draw(texts, sample.FOR_TAGGER, 500, seed=0)
    for text in drawn:
        assert [s[0].lower() for s in text.sentences] == ["hem"[state] for state in text.states]
    shapes = {"".join("hem"[state] for state, _ in groupby(text.states)) for text in drawn}
    assert shapes >= {"h", "e", "m", "mh", "hm", "hmh", "hmhmh"}
    assert max(text.words.sum() for text in drawn if text.task == "spliced") > 700
    assert {text.state for text in drawn if "," not in text.sentences[0]} == {0, 1, 2}
    assert examples.draw(texts, sample.FOR_TAGGER, 50, seed=0) == drawn[:50]


def test_validation_takes_whole_sources_with_all_that_was_built_on_them():
    left_out = sample.VALIDATION_SOURCES[0]
    texts = [made(states.HUMAN, group, 3, left_out if group < 5 else "s") for group in range(60)]
    parts = sample.divide(texts + [made(states.MACHINE, group, 3) for group in range(60)])
    groups = [{text.group for text in part} for part in vars(parts).values()]
    assert groups[-1] == set("01234")
    assert all(groups)
    assert sum(map(len, groups)) == 60


def test_a_cached_result_is_made_again_when_a_setting_or_the_code_changes(tmp_path):
    written = []

    def keep(*inputs):
        return cache.file(tmp_path, "result", lambda path: written.append(inputs), *inputs)

    paths = [keep(1e-4, encoder), keep(1e-4, encoder), keep(2e-4, encoder), keep(1e-4, examples)]
    assert len(written) == len(set(paths)) == 3


def test_training_can_go_on_from_a_shipped_encoder(fast, tmp_path):
    network, shipped = encoder.Network(Plan.encoder), fast.placement.views[0]
    encoder_graph.read(network, fast.profile.file("encoder.onnx"))
    tokens = shipped.tokenize([HUMAN[:300], MACHINE[:300]])
    logits = network.eval()(torch.tensor([[101, *tokens[0], *tokens[1]]]))[0, 1:, 0].detach()
    means = [float(part.mean()) for part in logits.split([*map(len, tokens)])]
    assert shipped.read(tokens)["encoder.machine"] == pytest.approx(means, abs=0.2)


def test_a_check_sees_a_text_as_training_did(balanced, tmp_path):
    sentences = balanced.judge.sentences([passage.text for passage in prepare(MIXED).prose])
    text = Text(sentences, [states.HUMAN] * len(sentences), "", "", "")
    ((_, trained),) = Views.of(balanced.profile, tmp_path).see([text], "Reading")
    balanced.placement.load()
    rows = (read_whole(view, sentences) for view in balanced.placement.views)
    checked = Evidence.gather(sentences, balanced.judge.ngrams, *rows)
    assert checked.columns.keys() == trained.columns.keys()
    for name, column in checked.columns.items():
        # What is left is the rounding of the states that training keeps.
        assert abs(column - trained.columns[name]).mean() < 0.15, name


def test_fine_tuning_that_was_stopped_ends_as_if_it_had_not_been(
    fast, tiny_server, tmp_path, monkeypatch
):
    texts = [
        encoder.Lesson(Text([f"Number {n} is here.", "It is pivotal."], [0, 2], "", "", ""))
        for n in range(24)
    ]
    tokenizer = encoder_input.load_tokenizer(str(fast.profile.file("tokenizer.json")))
    monkeypatch.setattr(encoder, "_BATCH_TOKENS", 80)

    def fit(name):
        torch.manual_seed(0)
        network = encoder.Network(str(tiny_server.folder(tiny_models.BERT)))
        encoder.fit(network, tokenizer, texts, 1e-4, tmp_path / name)
        return network.head.weight

    whole = fit("whole.pt")
    real, steps = encoder._loss, []

    def interrupt_the_third(*args):
        steps.append(args)
        if len(steps) == 3:
            raise KeyboardInterrupt
        return real(*args)

    monkeypatch.setattr(encoder, "_loss", interrupt_the_third)
    monkeypatch.setattr(fine_tuning, "_SAVE_EVERY_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        fit("stopped.pt")
    assert fit("stopped.pt").allclose(whole, atol=1e-6)
    assert len(steps) == 4


@pytest.mark.usefixtures("tiny_hub")
def test_train_fits_both_profiles_and_a_second_run_reads_nothing_again(tmp_path, cli, monkeypatch):
    tiny = functools.partial(Plan, tiny_models.BERT, tiny_models.LLAMA)
    monkeypatch.setattr("seamline.training.plan.Plan", tiny)
    labelled.write(tmp_path / "train.jsonl", labelled.corpus(64, seed=0))
    labelled.write(tmp_path / "calibration.jsonl", labelled.corpus(12, seed=1))
    command = ["train", "--corpus", tmp_path, "--work", tmp_path / "work", *SMALL.split()]
    status, _, err = cli(*command, "--out", tmp_path / "first")
    assert status == 0
    assert "Fine-tuning the encoder: 100%" in err

    assert all(f"{stage}: {{" in err for stage in ("Encoder", "Probe", "N-grams", "Tagger of fast"))
    manifest = Manifest.load(tmp_path / "first" / "balanced")
    assert (manifest.format, manifest.shares) == (3, "fast")
    assert 0 < manifest.false_alarms.texts < 4
    assert sum(count.texts for count in manifest.misses.values()) <= 8

    with monkeypatch.context() as without_models:
        without_models.delattr("seamline.training.extract.read_whole")
        without_models.delattr("seamline.backbones.causal_loading.cut")
        without_models.delattr(encoder, "fit")
        assert cli(*command, "--out", tmp_path / "second")[0] == 0
    for name in ("fast", "balanced"):
        first, second = (
            seamline.check(HUMAN, str(tmp_path / run / name)) for run in ("first", "second")
        )
        assert first["model"] == name
        assert first["probability"] == pytest.approx(second["probability"], abs=1e-3)

    status, out, _ = cli("validate", "sources", *command[1:])
    assert status == 0
    assert [json.loads(row)["sources"] for row in out.splitlines()] == ["seen", "left out"]
