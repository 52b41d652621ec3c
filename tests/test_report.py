import zipfile

import lxml.html
import pytest

from documents import write_zip
from essays import ASSIGNMENT, ESSAYS, zip_class
from samples import GERMAN, HUMAN, MACHINE, MACHINE_SENTENCES, MIXED
from seamline.readers.builder import Builder
from seamline.readers.contents import Contents
from seamline.report import document, wording
from seamline.submissions.submission import Submission

FAST = ("--model", "fast")


def report(contents, result, name="essay"):
    return lxml.html.fromstring(document.of_one(Submission(name, name, contents, result=result)))


def test_the_report_of_all_has_every_file_with_the_flagged_first(cli, tmp_path):
    cli("check", zip_class(tmp_path), "--report", tmp_path / "all.html", *FAST)
    page = lxml.html.parse(tmp_path / "all.html").getroot()
    names = [cell.text_content() for cell in page.xpath("//td[1]")]
    assert (names[:2], len(names)) == (["eve.docx", "<b>fay.doc"], 6)
    assert "If people wrote all 5 of the texts" in page.text_content()
    assert [quote.text for quote in page.iter("blockquote")] == [ASSIGNMENT]
    assert all(page.get_element_by_id(a.get("href")[1:]) is not None for a in page.iter("a"))
    assert not page.xpath("//script | //b | //*[@src] | //link")


def test_a_persons_report_holds_nobody_elses_name_or_text(cli, tmp_path):
    cli("check", zip_class(tmp_path), "--report", tmp_path / "each.zip", *FAST)
    with zipfile.ZipFile(tmp_path / "each.zip") as archive:
        assert "b - fay.doc - report.html" in archive.namelist()
        for name in ESSAYS:
            words = lxml.html.fromstring(archive.read(f"{name}.docx - report.html")).text_content()
            assert [other for other in ESSAYS if f"{other}.docx" in words] == [name]
            assert [other for other, essay in ESSAYS.items() if essay[:60] in words] == [name]
            assert "class.zip" not in words


def test_reports_of_files_with_like_names_are_all_kept(cli, tmp_path):
    path = write_zip(tmp_path / "a.zip", dict.fromkeys(["a/b.txt", "a:b.txt", "A/B.txt"], HUMAN))
    cli("check", path, "--report", tmp_path / "each.zip", *FAST)
    with zipfile.ZipFile(tmp_path / "each.zip") as archive:
        assert len({name.lower() for name in archive.namelist()}) == 3


def test_the_text_keeps_its_paragraphs_lines_and_pages_and_stays_text(fast):
    builder = Builder()
    builder.add(f"{HUMAN}\nA second line stands here, and it names the <script> tag.", page=1)
    builder.add(MACHINE, page=2)
    page = report(contents := builder.contents(), fast.check(contents), "<i>\udcff")
    first, second = (paragraph.text_content() for paragraph in page.find_class("text")[0])
    assert first == f"Page 1{HUMAN}\nA second line stands here, and it names the <script> tag."
    assert second == f"Page 2Looks generated{MACHINE}"
    assert [mark.text for mark in page.iter("mark")] == MACHINE_SENTENCES
    assert "(page 2)" in page.find_class("verdict")[0].text_content()


def test_nothing_is_marked_or_given_a_figure_unless_the_verdict_is_a_flag(fast):
    doubtful = {"verdict": "inconclusive", "reason": "weak_evidence", "spans": [], "source": None}
    for text, result in ((HUMAN, fast.check(HUMAN)), (MIXED, fast.check(MIXED) | doubtful)):
        page = report(Contents(text), result)
        verdict = page.find_class("verdict")[0].text_content()
        assert not page.xpath("//mark | //a")
        assert "%" not in verdict
        assert f"misses about {round(100 * result['miss_rate'])} in 100" in verdict


@pytest.mark.parametrize(
    ("text", "headline"),
    [("Love it", "Too short to judge"), (GERMAN, "Not English, so not checked")],
)
def test_a_text_that_cannot_be_judged_has_a_headline_of_its_own(fast, text, headline):
    summary = wording.summarize(text, fast.check(text))
    assert (summary["headline"], summary["caution"]) == (headline, "")


def test_each_passage_is_quoted_and_a_heading_does_not_split_one(fast):
    start, end = MACHINE_SENTENCES[:2], MACHINE_SENTENCES[2:]
    text = "\n\n".join([" ".join(start), "# Next", " ".join(end), HUMAN, MACHINE])
    first, second = wording.passages(text, fast.check(text))
    assert text[first["start"] : first["end"]].endswith(end[-1])
    assert text[second["start"] : second["end"]] == MACHINE
    assert MACHINE.startswith(second["quotation"].removesuffix("…"))


@pytest.mark.parametrize(
    ("count", "words"), [(30, "(0.1): about 1 in 9 batches"), (1000, "about 4 false alarms")]
)
def test_the_false_alarms_to_expect_grow_with_the_batch(count, words):
    assert words in wording.false_alarms_expected([0.004] * count)
