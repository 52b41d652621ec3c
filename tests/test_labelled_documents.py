"""`seamline eval --documents`."""

import json
import subprocess
import sys

import pytest
from scipy.stats import binomtest

import labelled
from labelled import HUMAN_PARAGRAPHS, MACHINE_PARAGRAPHS
from samples import CORPUS
from seamline.limits import MAX_CHARACTERS
from seamline.research.documents import figures, labels
from seamline.research.proportions import wilson

TEXT = "one two three four five six seven eight nine ten"


def figures_of(tmp_path, *pairs):
    """From records, each with the verdict and any other fields of its result."""
    path = labelled.write(tmp_path / "documents.jsonl", [{"text": TEXT, **r} for r, _ in pairs])
    results = [{"spans": [], "edited": False, "source": None, **result} for _, result in pairs]
    found = figures.of(list(zip(labels.read(path), results, strict=True)))
    return {name: (figure["share"], figure["n"]) for name, figure in found.items()}


def marked(first, last="ten"):
    span = {"start": TEXT.index(first), "end": TEXT.index(last) + len(last)}
    return {"verdict": "mixed", "spans": [span]}


def test_marks_are_compared_with_the_true_passage_word_by_word(tmp_path):
    ending = {"machine_spans": [[TEXT.index("seven"), len(TEXT)]]}
    results = marked("seven"), marked("six"), marked("nine"), marked("one", "two")
    pairs = [(ending, result) for result in (*results, {"verdict": "inconclusive"})]
    assert figures_of(tmp_path, *pairs) == {
        "found": (0.6, 5),
        "onset_exact": (0.2, 5),
        "well_marked": (0.4, 5),
        "human_words_marked": (0.1, 30),
    }


def test_a_title_may_be_marked_with_a_machine_opening(tmp_path):
    opening = {"machine_spans": [[4, 18]], "place": "opening"}
    assert figures_of(tmp_path, (opening, marked("one", "four")))["onset_exact"] == (1, 1)


def test_each_label_has_its_own_figures(tmp_path):
    def source(first, named):
        found = {"family": first if named else None, "candidates": [{"family": first}]}
        return {"verdict": "machine", "source": found}

    llama = {"label": "machine", "family": "llama"}
    assert figures_of(
        tmp_path,
        ({"label": "human"}, {"verdict": "mixed"}),
        ({"machine_spans": []}, {"verdict": "inconclusive", "edited": True}),
        (llama, source("llama", named=False)),
        (llama, source("qwen", named=True)),
        ({"machine_spans": [[0, len(TEXT)]]}, {"verdict": "human"}),
        ({"label": "machine"}, {"verdict": "mixed"}),
        ({"label": "lightly_edited"}, {"verdict": "machine"}),
        ({"label": "heavily_edited"}, {"verdict": "human", "edited": True}),
    ) == {
        **dict.fromkeys(("false_alarms", "unanswered", "called_edited"), (0.5, 2)),
        **{"caught": (0.75, 4), "called_wholly_machine": (0.5, 4), "cleared": (0.25, 4)},
        **{"top_candidate_right": (0.5, 2), "named": (0.5, 2), "right_when_named": (0, 1)},
        **{"light_accused": (1, 1), "heavy_accused": (0, 1), "heavy_called_edited": (1, 1)},
    }


@pytest.mark.parametrize("hits", [0, 3, 20])
def test_the_interval_is_wilsons(hits):
    expected = binomtest(hits, 20).proportion_ci(method="wilson")
    assert wilson(n < hits for n in range(20)) == pytest.approx((hits / 20, *expected), abs=1e-4)


def test_eval_prints_a_table_and_stores_each_sources_figures(cli, tmp_path):
    records = [{"text": p, "label": "machine", "source": "chat"} for p in MACHINE_PARAGRAPHS]
    records.append(labelled.record(*HUMAN_PARAGRAPHS[:3], source="rare"))
    path = labelled.write(tmp_path / "mine.jsonl", records)
    status, out, _ = cli("eval", "fast", "--documents", path, "--out", tmp_path)
    fast = json.loads((tmp_path / "documents.json").read_text())["profiles"]["fast"]
    assert status == 0
    assert "| false_alarms | 0.000 (0.000 to 0.793) of 1 |" in out
    assert fast["figures"]["caught"]["share"] > 0.7
    assert [*fast["by_source"]] == ["chat"]
    assert fast["by_source"]["chat"]["caught"] == fast["figures"]["caught"]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({}, 'neither "label" nor "machine_spans"'),
        ({"label": "AI"}, "must be one of human, mixed"),
        ({"label": "mixed"}, 'needs "machine_spans"'),
        ({"label": "human", "machine_spans": [[0, 3]]}, "cannot have"),
        ({"machine_spans": [[5, 500]]}, "pairs within 0 and 48"),
        ({"machine_spans": [0, 5]}, "pairs within"),
        ({"label": "machine", "family": "GPT-4"}, '"family" must be one of openai'),
        ({"label": "human", "text": "word " * MAX_CHARACTERS}, "characters"),
    ],
)
def test_a_bad_document_is_named_by_its_line(cli, tmp_path, record, cause):
    records = [{"text": TEXT, "label": "human"}, {"text": TEXT, **record}]
    path = labelled.write(tmp_path / "mine.jsonl", records)
    status, out, err = cli("eval", "fast", "--documents", path, "--out", tmp_path)
    assert (status, out) == (1, "")
    assert cause in err.partition("mine.jsonl, line 2: ")[2]


@pytest.mark.parametrize(
    ("name", "label"),
    [("documents", "mixed"), ("writers", "human"), ("recent", "machine"), ("edited", None)],
)
def test_the_figures_are_those_of_the_benchmarks_scorer(cli, tmp_path, name, label):
    if not (bench := CORPUS.parent / "bench").is_dir():
        pytest.skip("the benchmark is not beside the clone")
    records = [*map(json.loads, (bench / f"{name}.jsonl").read_bytes().splitlines())]
    edits = {"light": "lightly_edited", "heavy": "heavily_edited"}
    some = [r | {"label": label or edits[r["kind"]]} for r in records[:: len(records) // 8]]
    path = labelled.write(tmp_path / f"{name}.jsonl", some)
    command = f"'{sys.executable}' -m seamline check --batch -"
    options = "--model", "fast", "--bench", tmp_path, "--command", command
    theirs = json.loads(
        subprocess.check_output([sys.executable, bench / "score.py", name, *options])
    )
    assert cli("eval", "fast", "--documents", path, "--out", tmp_path)[0] == 0
    ours = json.loads((tmp_path / "documents.json").read_text())["profiles"]["fast"]["figures"]
    if strays := ours.get("human_words_marked"):
        ours["human_words_marked"] = strays["share"]
    shared = ours.keys() & theirs[name].keys()
    assert len(shared) >= 3
    assert {key: ours[key] for key in shared} == {key: theirs[name][key] for key in shared}
