"""What is read from each kind of page, and what is marked on it."""

import pytest
from playwright.sync_api import expect

from browser.tabs import SELECT, reported_onset, sentences, squeezed
from samples import HUMAN, MACHINE, MACHINE_SENTENCES, MIXED
from seamline.profiles import catalogue

pytestmark = pytest.mark.browser


def test_emoji_links_and_markup_before_the_onset_do_not_shift_the_highlight(open_tab):
    catalogue.use("balanced")
    tab = open_tab("article")
    before = tab.page.evaluate("[document.body.innerHTML, document.documentElement.textContent]")
    record = tab.start().record()
    assert record["result"]["model"] == "balanced"
    assert tab.marked("onset") == [reported_onset(record)] == MACHINE_SENTENCES[:1]
    assert squeezed("".join(tab.marked("machine"))) == " ".join(MACHINE_SENTENCES[1:])
    for part in ("headline", "opening", "length", "lead", "source", "caution"):
        expect(tab.card).to_contain_text(record["summary"][part])
    assert (
        tab.page.evaluate("[document.body.innerHTML, document.documentElement.textContent]")
        == before
    )

    tab.page.keyboard.press("Escape")
    expect(tab.card).to_have_count(0)
    assert tab.marked("onset") == tab.marked("machine") == []


@pytest.mark.parametrize(
    "name", ["lists", "editable", "shadow", "inside-shadow", "strict-csp", "hostile-css", "dark"]
)
def test_the_text_is_read_marked_and_explained_on_every_kind_of_page(open_tab, name):
    tab = open_tab(name).start()
    assert squeezed(tab.record()["text"].replace("\n- ", "\n")) == MIXED
    assert tab.marked("onset") == MACHINE_SENTENCES[:1]
    assert squeezed(" ".join(tab.marked("machine"))) == " ".join(MACHINE_SENTENCES[1:])

    heading = tab.card.get_by_role("heading")
    expect(heading).to_be_in_viewport(ratio=1)
    expect(heading).to_have_css("font-size", "15px")
    expect(heading).to_have_css("text-transform", "none")
    tab.card.get_by_role("button", name="Details").click(trial=True)
    painted = tab.page.screenshot()
    tab.page.evaluate("CSS.highlights.clear()")
    assert tab.page.screenshot() != painted


def test_code_tables_and_quotations_are_skipped_and_hidden_text_is_not_read(open_tab):
    tab = open_tab("skipped").start()
    record = tab.record()
    assert "UNSEEN" not in record["text"]
    kinds = [sentence["skipped"] for sentence in record["result"]["sentences"]]
    assert [*dict.fromkeys(filter(None, kinds))] == ["code", "table", "quotation"]
    assert (
        " ".join(s for s, kind in zip(sentences(record), kinds, strict=True) if not kind) == MIXED
    )
    assert tab.marked("onset") == MACHINE_SENTENCES[:1]
    assert "UNSEEN" not in "".join(tab.marked("machine"))
    expect(tab.card).to_contain_text("Skipped: code, table, quotation.")


def test_a_selection_may_begin_and_end_in_mid_sentence(open_tab):
    tab = open_tab("dark")
    tab.page.evaluate("""() => {
      const [first, last] = text.children;
      const end = last.lastChild;
      getSelection().setBaseAndExtent(end, end.length - 8, first.firstChild, 13);
    }""")
    assert squeezed(tab.click().record()["text"]) == MIXED[13:-8]
    assert tab.marked("onset") == MACHINE_SENTENCES[:1]


def test_a_selection_may_end_inside_a_shadow_root(open_tab):
    tab = open_tab("shadow")
    first, last = (
        tab.page.locator("p").first.bounding_box(),
        tab.page.locator("slot").locator("..").bounding_box(),
    )
    tab.page.mouse.move(first["x"] + 1, first["y"] + 10)
    tab.page.mouse.down()
    tab.page.mouse.move(last["x"] + last["width"] - 2, last["y"] + last["height"] - 10, steps=3)
    tab.page.mouse.up()
    assert squeezed(tab.click().record()["text"]) == MIXED
    assert tab.marked("onset") == MACHINE_SENTENCES[:1]


def test_a_frame_of_the_same_origin_is_marked_and_cleared(open_tab, chromium):
    tab = open_tab("same-origin-frame")
    frame = tab.page.frames[1]
    frame.evaluate(SELECT)
    frames = chromium.worker.evaluate(
        "(tabId) => chrome.scripting.executeScript("
        "{target: {tabId, allFrames: true}, func: () => 0})",
        tab.id,
    )
    tab.click(frameId=max(each["frameId"] for each in frames), frameUrl=frame.url).record()
    assert tab.marked("onset", frame) == MACHINE_SENTENCES[:1]
    tab.card.get_by_role("button", name="Close").click()
    frame.wait_for_function("CSS.highlights.size === 0")


def test_check_this_page_finds_the_articles_own_text(open_tab):
    tab = open_tab("article").check_page()
    assert squeezed(tab.record()["text"]) == f"🎉👍🏽 {HUMAN} {MACHINE}"
    assert tab.marked("onset") == MACHINE_SENTENCES[:1]


def test_human_text_gets_a_card_and_no_marks(open_tab):
    tab = open_tab("dark")
    tab.page.evaluate("getSelection().selectAllChildren(text.firstChild)")
    expect(tab.click().card).to_contain_text("No sign of machine text")
    assert tab.page.evaluate("CSS.highlights.size") == 0


def test_code_selected_inside_its_block_is_not_judged(open_tab):
    tab = open_tab("inside").start()
    assert tab.record()["result"]["reason"] == "no_prose"
    expect(tab.card.get_by_role("heading")).to_have_text("No prose to check")


def test_a_triple_click_in_a_quotation_checks_that_quotation(open_tab):
    tab = open_tab("inside")
    tab.page.locator("blockquote p").click(click_count=3)
    assert tab.click().record()["text"] == MIXED
    assert tab.marked("onset") == MACHINE_SENTENCES[:1]


def test_captions_and_labels_in_a_selection_are_not_sentences_but_list_items_are(open_tab):
    record = open_tab("comments").select("article").click().record()
    kinds = (sentence["skipped"] for sentence in record["result"]["sentences"])
    assert [text for text, kind in zip(sentences(record), kinds, strict=True) if kind] == [
        "On heaps",
        "A heap, drawn as a tree. Every parent is smaller than its children.",
        "Advertisement",
    ]
    assert "Pop them all again" in sentences(record)
    assert record["notes"] == []
