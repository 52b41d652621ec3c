import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import seamline
from documents import write_pdf, write_zip
from labelled import HUMAN_PARAGRAPHS, MACHINE_PARAGRAPHS
from samples import HUMAN, MACHINE, MIXED, onset_text
from seamline import limits
from seamline.detect import parts
from seamline.report import wording


@pytest.fixture
def short_parts(monkeypatch):
    """Of 400 words in place of 5,000, so that a few pages stand for a thesis."""
    split = parts.split

    def shorter(words, calibration):
        return split(words, replace(calibration, flag=replace(calibration.flag, words=[400])))

    monkeypatch.setattr(parts, "split", shorter)


def test_a_file_past_the_limit_for_a_text_is_checked_to_its_end(tmp_path):
    text = "```\n" + "total = 1\n" * (limits.MAX_CHARACTERS // 10) + f"```\n\n{MIXED}"
    (tmp_path / "long.md").write_text(text)
    result = seamline.check_file(tmp_path / "long.md", "fast")
    assert MACHINE.startswith(onset_text(result["text"], result))
    with pytest.raises(seamline.SeamlineError, match="Save it as a file"):
        seamline.check(text, "fast")


@pytest.mark.usefixtures("short_parts")
def test_a_long_document_has_findings_by_page_and_a_higher_false_alarm_rate(tmp_path, fast):
    pages = [" ".join(HUMAN_PARAGRAPHS[at : at + 3]) for at in range(0, 21, 3)]
    pages[1], pages[6] = (
        MACHINE,
        " ".join(MACHINE_PARAGRAPHS[:2]).encode("ascii", "ignore").decode(),
    )
    result = seamline.check_file(write_pdf(tmp_path / "thesis.pdf", pages), "fast")
    found = wording.passages(result["text"], result)
    assert (result["verdict"], [*map(wording.pages, found)]) == ("mixed", ["page 2", "page 7"])
    assert result["onset"]["start"] == found[0]["start"]
    count = math.ceil(result["words"] / 400)
    essay = fast.profile.manifest.false_alarms_at(result["words"]).rate
    assert count > 2
    assert result["false_alarm_rate"] == pytest.approx(essay * math.sqrt(count), abs=1e-4)


def test_a_thesis_is_cut_evenly_and_its_threshold_rises_with_its_parts(fast):
    calibration = fast.profile.manifest.calibration
    assert parts.split([20] * 250, calibration) == [slice(0, 250)]
    assert parts.split([99_999], calibration) == [slice(0, 1)]
    runs = parts.split([20] * 6000, calibration)
    assert [i for run in runs for i in range(6000)[run]] == [*range(6000)]
    assert (len(runs), {run.stop - run.start for run in runs} <= {249, 250, 251}) == (24, True)
    rises = [parts.threshold_rise(count, calibration) for count in (1, 2, 4)]
    assert 0 == rises[0] < rises[1] == pytest.approx(rises[2] / 2)


def test_check_file_gives_no_one_verdict_to_several_writers(tmp_path):
    (tmp_path / "reviews.csv").write_text(f'body\n"{MACHINE}"')
    for path in (tmp_path / "reviews.csv", write_zip(tmp_path / "a.zip", {"a.txt": HUMAN})):
        with pytest.raises(seamline.SeamlineError, match="several writers"):
            seamline.check_file(path, "fast")


def test_threads_get_what_they_would_have_got_in_turn(monkeypatch):
    # With room for one window, threads keep pushing each other's out.
    monkeypatch.setattr("seamline.detect.detector._REMEMBERED_WINDOWS", 1)
    texts = [*HUMAN_PARAGRAPHS[:6], *MACHINE_PARAGRAPHS[:6]]
    with ThreadPoolExecutor(8) as threads:
        together = [*threads.map(lambda text: seamline.check(text, "fast"), texts)]
    assert together == [seamline.check(text, "fast") for text in texts]
