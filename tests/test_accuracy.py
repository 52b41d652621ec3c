"""A floor under the shipped profiles' accuracy, on texts that need nothing outside the clone.

These texts are far easier than the benchmark's. The floors catch a broken model or pipeline, and
measure nothing.
"""

import labelled
from labelled import HUMAN_PARAGRAPHS, MACHINE_PARAGRAPHS

FLAGGED = ("mixed", "machine")
COUNT = len(MACHINE_PARAGRAPHS)


def test_no_human_document_is_flagged_and_most_are_cleared(detector):
    documents = ("\n\n".join(HUMAN_PARAGRAPHS[3 * i : 3 * i + 3]) for i in range(COUNT))
    verdicts = [detector.check(document)["verdict"] for document in documents]
    assert not set(verdicts) & {*FLAGGED}
    assert verdicts.count("human") >= 0.75 * COUNT


def test_most_machine_paragraphs_are_flagged_and_none_is_cleared(detector):
    verdicts = [detector.check(paragraph)["verdict"] for paragraph in MACHINE_PARAGRAPHS]
    assert "human" not in verdicts
    assert verdicts.count("machine") >= 0.75 * COUNT


def test_a_machine_ending_is_usually_flagged_from_its_first_sentence(detector):
    flagged = exact = 0
    for i, paragraph in enumerate(MACHINE_PARAGRAPHS):
        case = labelled.record(*HUMAN_PARAGRAPHS[2 * i : 2 * i + 2], paragraph)
        result = detector.check(case["text"])
        if result["verdict"] == "mixed":
            flagged += 1
            exact += result["onset"]["start"] == case["machine_spans"][0][0]
    floors = {"fast": (7, 4), "balanced": (10, 9)}[result["model"]]
    assert flagged >= floors[0]
    assert exact >= floors[1]
