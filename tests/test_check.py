import json
import random
import re
import shutil
import sysconfig
import textwrap
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import seamline
from samples import (
    GERMAN,
    HUMAN,
    HUMAN_PARAGRAPHS,
    MACHINE,
    MACHINE_SENTENCES,
    MIXED,
    corpus_records,
    long_text,
    onset_text,
)
from seamline.backbones import causal_loading
from seamline.detect.detector import Detector
from seamline.limits import MAX_CHARACTERS
from seamline.profiles import catalogue
from seamline.profiles.profile import Profile
from seamline.training.corpus import share_kept


def test_the_onset_is_the_first_machine_sentence(detector):
    result = detector.check(MIXED)
    assert result["verdict"] == "mixed"
    assert onset_text(MIXED, result) == MACHINE_SENTENCES[0]
    assert result["spans"] == [{"start": len(HUMAN) + 1, "end": len(MIXED)}]
    assert result["onset"]["earliest"] <= result["onset"]["sentence"] <= result["onset"]["latest"]
    chances = [candidate["probability"] for candidate in result["source"]["candidates"]]
    assert chances == sorted(chances, reverse=True)


def test_human_prose_is_not_accused(detector):
    results = [detector.check(paragraph) for paragraph in HUMAN_PARAGRAPHS]
    assert all(result["spans"] == [] and result["source"] is None for result in results)
    assert not any(result["edited"] for result in results)
    # By design one human text in twenty is left inconclusive.
    cleared = [result for result in results if result["verdict"] == "human"]
    assert len(cleared) >= len(results) - 1
    assert all(result["onset"] is None for result in cleared)


def test_a_text_that_a_model_reworded_is_mostly_called_edited_and_its_original_is_not(balanced):
    records = [r for r in corpus_records("calibration") if r["source"] == "hppt"]
    originals = {r["group"]: r["text"] for r in records if not r["machine_spans"]}
    pairs = [(originals[r["group"]], r["text"]) for r in records if r["task"] == "polish"]
    reworded = [pair for pair in pairs if share_kept(*pair) < 0.7][:12]
    before, after = (
        [balanced.check(text) for text in side] for side in zip(*reworded, strict=True)
    )
    assert sum(result["edited"] for result in after) >= 8
    assert sum(result["edited"] for result in before) <= 1
    assert sum(bool(result["spans"]) for result in after) <= 1


def test_the_false_alarm_rate_is_that_of_documents_of_like_length(fast):
    counts = {count.words: count for count in fast.profile.manifest.false_alarms_by_length}
    rates = [fast.check(text)["false_alarm_rate"] for text in (HUMAN, long_text(900))]
    assert rates == [round(counts[words].rate, 4) for words in (100, 700)]
    assert all(rate > 0 for rate in rates)


def test_wholly_machine_prose_begins_at_its_first_sentence(detector):
    result = detector.check(MACHINE)
    assert (result["verdict"], result["onset"]["start"]) == ("machine", 0)


def test_quoting_a_chatbot_is_not_using_one(detector):
    result = detector.check(f"{HUMAN}\n\n> {MACHINE}")
    assert (result["probability"], result["spans"]) == (detector.check(HUMAN)["probability"], [])
    assert result["sentences"][-1]["skipped"] == "quotation"


def test_a_foreign_passage_is_not_an_onset(detector):
    result = detector.check(f"{HUMAN} {GERMAN}")
    assert (result["probability"], result["spans"]) == (detector.check(HUMAN)["probability"], [])


def test_a_skipped_block_is_never_inside_a_span(fast):
    text = f"{MACHINE_SENTENCES[0]}\n\n```\nx = 1\n```\n\n{' '.join(MACHINE_SENTENCES[1:])}"
    spans = [text[span["start"] : span["end"]] for span in fast.check(text)["spans"]]
    assert " ".join(spans) == MACHINE


def test_a_machine_paragraph_in_the_middle_is_the_only_span(detector):
    after = next(paragraph for paragraph in HUMAN_PARAGRAPHS if paragraph != HUMAN)
    result = detector.check(f"{MIXED} {after}")
    assert result["spans"] == [{"start": len(HUMAN) + 1, "end": len(MIXED)}]


def test_a_long_licence_is_not_flagged(detector):
    path = Path(sysconfig.get_path("stdlib")) / "LICENSE.txt"
    if not path.exists():
        pytest.skip("this Python comes without its licence")
    assert detector.check(path.read_text())["verdict"] not in ("mixed", "machine")


def test_only_balanced_measures_topology(fast, balanced):
    assert {sentence["dimension"] for sentence in fast.check(MIXED)["sentences"]} == {None}
    assert all(2 < sentence["dimension"] <= 50 for sentence in balanced.check(MIXED)["sentences"])


def test_a_source_is_named_for_some_texts_and_then_is_mostly_right(fast):
    records = [r for r in corpus_records("calibration") if r["source"] in ("debate", "wetbench")]
    records = [r for r in records if r["family"] != "human"]
    sources = [
        (r["family"], fast.check(r["text"])["source"]) for r in random.Random(0).sample(records, 40)
    ]
    named = [found["family"] == truth for truth, found in sources if found and found["family"]]
    assert 8 < len(named) < sum(bool(found) for _, found in sources)
    assert np.mean(named) > 0.8


def test_a_machine_ending_after_1500_human_words_is_found(detector):
    speeches = (r["text"] for r in corpus_records("test") if r["source"] == "human_sotu")
    human = ""
    while len(human.split()) < 1500:
        human += next(speeches) + "\n\n"
    result = detector.check(human + MACHINE)
    assert (result["verdict"], result["onset"]["start"]) == ("mixed", len(human))


@pytest.mark.parametrize(
    "restyled",
    [
        "\r\n".join(textwrap.wrap(MIXED, 60)),
        MIXED.replace("'", "\u2019").replace(" the ", " the\u00a0"),
        MIXED.replace("e", "e\u200b").replace("o", "\u043e"),
        MIXED.replace(". ", ".[12] "),
        f"🎉🎉\n\n```\nx = 1\n```\n\n{MIXED}",
    ],
    ids=["wrapped", "typography", "disguised", "citations", "emoji and code"],
)
def test_the_look_of_a_text_changes_no_score(fast, restyled):
    scores = [
        [
            sentence["machine"]
            for sentence in fast.check(text)["sentences"]
            if not sentence["skipped"]
        ]
        for text in (restyled, MIXED)
    ]
    assert scores[0] == scores[1]


def test_disguised_characters_are_reported(fast):
    assert fast.check(MIXED)["tampering"] is None
    disguised = MIXED.replace("pivotal", "piv\u043e\u200btal")
    assert fast.check(disguised)["tampering"] == {
        "lookalikes": 1,
        "invisibles": 1,
        "hidden_words": 0,
    }


AWKWARD = {
    "headings": "\n\n".join([*(f"# {word}" for word in MACHINE.split()), HUMAN]),
    "list": "\n".join(f"- {word}" for word in MACHINE.split()),
    "one-word lines": "\n".join(HUMAN.split()),
    "addresses": "see https://a.test/b?c=d and " * 30,
    "no punctuation": re.sub(r"[^a-z ]", "", MIXED.lower()),
    "capitals": MIXED.upper(),
    "lone surrogates": HUMAN.replace("the", "\ud83d the \udc00"),
    "special tokens": f"[SEP] <|endoftext|> [PAD] {HUMAN}",
    "one long word": f"{HUMAN} {'é' * 600}",
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_text_gives_a_verdict_and_no_nan(detector, name):
    result = detector.check(AWKWARD[name])
    json.dumps(result, allow_nan=False)
    assert 0 <= result["probability"] <= 1


def test_a_long_text_is_scored_whole_a_window_at_a_time(fast):
    text, steps = long_text(3000), []
    result = fast.check(text, steps.append)
    assert [step.done for step in steps] == [*range(steps[0].total)]
    assert len(steps) > 5
    assert all(sentence["machine"] is not None for sentence in result["sentences"])
    assert result["sentences"][-1]["end"] == len(text)


def test_a_repeated_or_grown_selection_reuses_its_windows(fast, monkeypatch):
    fast.forget()
    text, view, read = long_text(1500), fast.placement.views[0], []
    first = fast.check(text)
    real = view.read
    monkeypatch.setattr(view, "read", lambda window: read.append(window) or real(window))
    assert fast.check(text) == first
    assert read == []
    grown = fast.check(f"{text} {MACHINE_SENTENCES[0]}")
    assert 1 <= len(read) <= 2
    fast.forget()
    assert fast.check(f"{text} {MACHINE_SENTENCES[0]}") == grown


@pytest.mark.parametrize("part", ["tagger", "verdict"])
def test_a_score_that_is_not_a_number_is_an_error_and_not_a_verdict(part):
    broken = Detector(Profile(catalogue.named("fast")))
    getattr(broken.judge.heads.scorer, part).network.mean[0] = np.nan
    with pytest.raises(seamline.SeamlineError, match="no usable score"):
        broken.check(HUMAN)


def test_other_files_than_those_fitted_on_are_refused(balanced):
    spec = balanced.profile.manifest.perplexity_model
    other = replace(spec.files["tokenizer.json"], sha256="0" * 64)
    with pytest.raises(
        seamline.SeamlineError, match="not the file that this profile was fitted on"
    ):
        causal_loading.tokenizer(replace(spec, files=spec.files | {"tokenizer.json": other}))


def test_the_python_function_names_the_cause_of_a_refusal():
    assert seamline.check("Too short.", model="fast")["reason"] == "too_short"
    for text, model, code in [
        ("a" * (MAX_CHARACTERS + 1), "fast", "too_long"),
        (HUMAN, "best", "unknown_model"),
    ]:
        with pytest.raises(seamline.SeamlineError) as refusal:
            seamline.check(text, model)
        assert refusal.value.code == code


def test_a_damaged_or_newer_profile_is_refused(tmp_path):
    folder = shutil.copytree(catalogue.named("fast"), tmp_path / "mine")
    (folder / "heads.npz").write_bytes(b"cut")
    with pytest.raises(seamline.SeamlineError, match=r"heads\.npz is missing or is not the file"):
        seamline.check(HUMAN, str(folder))
    (folder / "manifest.json").write_text('{"format": 4}')
    with pytest.raises(seamline.SeamlineError, match="not in format 2 or 3"):
        seamline.check(HUMAN, str(folder))
