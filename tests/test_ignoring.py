import json

import pytest

from documents import write_docx
from essays import ASSIGNMENT, ESSAYS, HONEST, write_class
from samples import HUMAN, MACHINE
from seamline.readers.contents import Contents
from seamline.submissions.template import Template, shared_passages
from seamline.text.document import prepare


def results(cli, *args):
    _, out, err = cli("check", *args, "--json", "--model", "fast")
    return [json.loads(line) for line in out.splitlines()], err


def ignored(text, template):
    passages = prepare(Contents(text, ignored=Template([template]).spans(text))).passages
    return " ".join(passage.text for passage in passages if passage.skipped == "ignored")


def test_an_essay_with_its_assignment_ignored_scores_as_it_does_without_it(cli, tmp_path):
    essays = [
        write_docx(tmp_path / "with.docx", [f"Prompt: {ASSIGNMENT}", HUMAN]),
        write_docx(tmp_path / "without.docx", [HUMAN]),
    ]
    assert results(cli, essays[0])[0][0]["verdict"] == "mixed"
    (tmp_path / "task.txt").write_text(ASSIGNMENT)
    (with_it, without), _ = results(cli, *essays, "--ignore", tmp_path / "task.txt")
    for field in ("verdict", "probability", "words"):
        assert with_it[field] == without[field]
    assert with_it["sentences"][0]["skipped"] == "ignored"


@pytest.mark.parametrize(
    "retyped",
    [
        ASSIGNMENT.upper(),
        ASSIGNMENT.replace(" the ", "\nthe ").replace("'", "\u2019"),
        ASSIGNMENT.replace("essential", "important").replace("benefits", "bene\ufb01ts"),
    ],
)
def test_the_assignment_is_found_however_it_was_copied(retyped):
    assert len(ignored(f"{retyped}\n\n{HUMAN}", ASSIGNMENT).split()) == len(ASSIGNMENT.split())


def test_a_sentence_that_takes_up_the_assignments_phrase_is_the_writers_own():
    own = "I think that software plays a transformative role in nothing but my brother's excuses."
    assert not ignored(f"{own} {HUMAN}", ASSIGNMENT)


def test_what_most_of_a_batch_holds_is_ignored_and_can_be_put_back(cli, tmp_path):
    folder = write_class(tmp_path / "class")
    found, err = results(cli, folder)
    assert [r["verdict"] == "mixed" for r in found] == [name == "eve" for name in ESSAYS]
    assert "which stands in 5 of the texts" in err
    found, err = results(cli, folder, "--keep-shared")
    assert all(result["spans"][0]["start"] == 0 for result in found)
    assert not err


@pytest.mark.parametrize(
    "texts",
    [
        [f"{essay} {MACHINE}" for essay in [*HONEST.values()][:3]],
        [*(f"{essay} {MACHINE}" for essay in [*HONEST.values()][:3]), HUMAN],
        [*(f"Essay by pupil {number}. {MACHINE}" for number in range(6)), HUMAN],
        [*(f"{essay} {MACHINE}" for essay in HONEST.values()), *[HUMAN] * 5],
    ],
    ids=["three of three", "three of four", "whole copies", "a minority"],
)
def test_those_who_hand_in_the_same_text_are_not_excused(texts):
    assert not shared_passages(texts)


def test_a_shared_passage_is_listed_once_and_whole():
    texts = [f"{ASSIGNMENT}\n\n{essay}" for essay in ESSAYS.values()]
    assert shared_passages([*texts, HUMAN]) == {ASSIGNMENT: 5}


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        (None, 1, "task.txt: It cannot be read"),
        ("Essay one", 1, "5 words"),
        (MACHINE, 0, "none of"),
    ],
)
def test_a_text_to_ignore_that_can_do_nothing_is_said_to(cli, tmp_path, text, status, words):
    if text:
        (tmp_path / "task.txt").write_text(text)
    flags = "--ignore", tmp_path / "task.txt", "--model", "fast"
    got, _, err = cli("check", *flags, stdin=HUMAN.encode())
    assert (got, words in err) == (status, True)
