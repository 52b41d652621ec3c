import json
import random

import pytest

import seamline
from samples import HUMAN, MACHINE, corpus_records
from seamline.training import corpus, encoder, examples, feature_cache, fine_tuning
from seamline.training.corpus import Text
from seamline.training.recipe import Recipe

RECORD = {"text": f"{HUMAN} {MACHINE}", "family": "claude", "group": "g", "source": "s"}
SMALL = (
    "--encoder-texts 16 --second-round-texts 12 --probe-texts 6 --held-out-texts 16 "
    "--human-texts 4 --generated-texts 4 --precision-texts 2"
)


def read(tmp_path, *records):
    (tmp_path / "train.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return corpus.read(tmp_path / "train.jsonl", "train", tmp_path / "cache.json")


def test_sentences_are_labelled_by_the_spans_and_polish_is_left_out(tmp_path):
    record = {**RECORD, "machine_spans": [[len(HUMAN) + 1, len(RECORD["text"])]]}
    (text,) = read(tmp_path, record, {**record, "task": "polish"})
    assert " ".join(text.sentences[text.onset :]) == MACHINE
    assert all(text.machine[text.onset :])


def test_a_bad_record_is_named_by_its_line(tmp_path):
    with pytest.raises(seamline.SeamlineError, match='line 2: "machine_spans" is missing'):
        read(tmp_path, {**RECORD, "machine_spans": []}, RECORD)


def test_examples_keep_their_labels_and_put_the_onset_anywhere():
    labels = [False] * 12 + [True] * 12
    sentences = [f"{'machine' if machine else 'person'} {'word ' * 15}" for machine in labels]
    drawn = examples.draw([Text(sentences, labels, "claude", "g", "s")], 400, seed=0)
    assert all([s.startswith("machine") for s in t.sentences] == t.machine for t in drawn)
    assert {text.onset for text in drawn if any(text.machine)} >= set(range(9))
    assert 0.15 < sum(not any(text.machine) for text in drawn) / len(drawn) < 0.4


def test_fine_tuning_that_was_stopped_ends_as_if_it_had_not_been(tmp_path, monkeypatch):
    texts = [
        encoder.Lesson(Text([f"Number {n} is here.", "It is pivotal."], [False, True], "", "", ""))
        for n in range(24)
    ]

    def fit(name):
        return encoder.fit(Recipe.encoder, texts, tmp_path / name, "cpu").head.weight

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


@pytest.mark.usefixtures("without_int8")
def test_train_fits_both_profiles_and_a_second_run_reads_nothing_again(tmp_path, cli, monkeypatch):
    for split, count in (("train", 700), ("calibration", 200)):
        records = random.Random(0).sample(corpus_records(split), count)
        (tmp_path / f"{split}.jsonl").write_text("\n".join(map(json.dumps, records)))
    command = ["train", "--corpus", tmp_path, "--work", tmp_path / "work", *SMALL.split()]
    status, _, err = cli(*command, "--out", tmp_path / "first")
    assert status == 0
    assert "Fine-tuning the encoder: 100%" in err

    monkeypatch.delattr(feature_cache, "read_whole")
    monkeypatch.delattr(encoder, "fit")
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
