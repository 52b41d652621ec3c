"""A verdict belongs to its text: it is of one writer's words, and is shown beside no others."""

import pytest
from playwright.sync_api import expect

from browser.pages import DOCUMENT
from browser.tabs import Tab, paste, violations
from daemons import eventually
from samples import HUMAN, MACHINE, MACHINE_SENTENCES, MIXED
from seamline.readers import html

pytestmark = pytest.mark.browser

EARLIER = "This result is about an earlier page"
ONSET = MACHINE_SENTENCES[:1]


def expect_no_verdict_on_the_page(tab):
    expect(tab.card).to_have_count(0)
    assert tab.page.evaluate("CSS.highlights.size") == 0


def test_each_paste_is_a_text_of_its_own(open_tab):
    tab = open_tab("article")
    panel = tab.panel()
    for text, headline in [(MACHINE, "Likely machine-written"), (HUMAN, "No sign of machine text")]:
        paste(panel, text)
        expect(panel.locator("#status h2")).to_have_text(headline)
        assert tab.record()["text"] == text
    expect(panel.locator("#status")).to_contain_text(f"Pasted text · {len(HUMAN.split())} words")


def test_a_result_names_its_text_and_after_a_link_is_about_an_earlier_page(open_tab, site):
    tab = open_tab("dark").start()
    length, panel = tab.record()["summary"]["length"], tab.panel()
    for shown in (tab.card, panel.locator("#check")):
        expect(shown).to_contain_text(f"“{HUMAN[:40]}")
        expect(shown).to_contain_text(f"A dark page · {length}")
    expect(panel.locator("#whose")).to_be_empty()
    tab.page.goto(site.url("thread"))
    expect(panel.locator("#whose")).to_contain_text(EARLIER)


def test_the_verdict_goes_with_the_next_student_and_finds_its_text_when_redrawn(open_tab):
    tab = open_tab("next-student").start()
    tab.record()
    panel = tab.panel()
    for redraw in ("age.textContent = 6", "draw(first)", "text.innerHTML = text.innerHTML"):
        tab.page.evaluate(redraw)
        eventually(lambda: tab.marked("onset") == ONSET)
        expect(tab.card).to_have_count(1)

    tab.page.evaluate("draw(second)")
    expect_no_verdict_on_the_page(tab)
    expect(panel.locator("#whose")).to_contain_text(EARLIER)

    tab.page.evaluate("draw(first)")
    expect(tab.card).to_contain_text("Likely partly")
    assert tab.marked("onset") == ONSET
    expect(panel.locator("#whose")).to_be_empty()


def test_the_verdict_on_a_hidden_message_does_not_pass_to_a_reply_that_quotes_it(open_tab):
    tab = open_tab("webmail").start()
    tab.record()
    tab.page.get_by_label("Next message").check()
    expect_no_verdict_on_the_page(tab)
    tab.page.evaluate("reply.className = 'read'")
    expect(tab.panel().locator("#whose")).to_contain_text(EARLIER)
    expect_no_verdict_on_the_page(tab)
    tab.page.get_by_label("Next message").uncheck()
    expect(tab.card).to_contain_text("Likely partly")


@pytest.mark.parametrize(
    "change", ["frames[0].location = 'thread.html'", "frames[0].frameElement.hidden = true"]
)
def test_the_verdict_goes_when_its_frame_moves_on_or_is_hidden(open_tab, change):
    tab = open_tab("same-origin-frame").check_page()
    expect(tab.card).to_contain_text("Likely partly")
    tab.page.evaluate(change)
    expect(tab.card).to_have_count(0)


def test_the_verdict_goes_when_a_text_field_is_given_another_text(open_tab):
    tab = open_tab("textarea")
    tab.page.locator("textarea").select_text()
    expect(tab.click(editable=True).card).to_contain_text("Likely partly")
    tab.page.locator("textarea").fill(HUMAN)
    expect(tab.card).to_have_count(0)


def test_check_this_page_reads_what_the_command_line_does_and_no_comments(open_tab, site, fast):
    tab = open_tab("comments").check_page()
    record, (contents,) = tab.record(), html.extract(site.body("comments.html").decode())
    assert record["text"] == contents.contents.text
    assert record["result"] == fast.check(contents.contents)
    assert record["result"]["verdict"] == "human"
    assert not any(sentence in record["text"] for sentence in MACHINE_SENTENCES)
    expect(tab.card).to_contain_text("comments, teasers and notices, were not checked")

    panel = tab.panel()
    for index in (0, -1):
        sentence = panel.locator(".sentence").nth(index)
        sentence.click()
        eventually(lambda shown=sentence: tab.marked("focus") == [shown.text_content()])


def test_check_this_page_reports_hidden_words_and_reads_a_body_that_is_held_back(open_tab):
    tab = open_tab("article")
    disguises = ("display: none", "color: white", "font-size: 1px")
    hidden = "".join(f'<span style="{style}"> unseen </span>' for style in disguises)
    tab.page.evaluate("(html) => (document.body.innerHTML = html)", f"<p>{MIXED}{hidden}</p>")
    assert tab.check_page().record()["result"]["tampering"]["hidden_words"] == len(disguises)
    assert tab.marked("onset") == ONSET

    tab.page.evaluate("document.body.style.visibility = 'hidden'")
    assert tab.check_page().record()["text"].startswith(MIXED)


def test_a_selection_of_an_article_and_its_comments_says_so(open_tab):
    tab = open_tab("comments").start()
    for shown in (tab.card, tab.panel()):
        expect(shown.locator(".warning")).to_contain_text("it may be by several people")


def test_each_post_of_a_thread_gets_its_own_verdict_and_the_panel_lists_them(open_tab):
    tab = open_tab("thread").check_page()
    clear = "No sign of machine text"
    verdicts = [clear, "Likely machine-written", clear, "Too short to judge"]
    badges, panel = tab.page.locator("seamline-posts button"), tab.panel()
    expect(badges).to_have_text(verdicts)
    expect(panel.locator(".posts strong")).to_have_text(verdicts)
    expect(tab.card.get_by_role("heading")).to_have_text("4 posts, each checked on its own")
    assert tab.marked("onset") == ONSET
    badge, post = badges.nth(1).bounding_box(), tab.page.locator("#post2").bounding_box()
    assert post["y"] <= badge["y"] < post["y"] + post["height"] / 2
    assert violations(panel) == violations(tab.page, "seamline-posts") == []

    panel.get_by_role("button", name="Post 3: reader3").click()
    expect(panel.locator("#status h2")).to_have_text(clear)
    panel.get_by_role("button", name="All posts").click()
    tab.page.bring_to_front()
    badges.nth(1).click()
    expect(panel.locator("#status")).to_contain_text("Post 2: reader2 · A thread")

    tab.page.evaluate("post2.remove()")
    expect(badges.nth(1)).to_be_hidden()
    expect(panel.locator("#whose")).to_contain_text(EARLIER)
    eventually(lambda: tab.marked("onset") == [])


def test_a_selection_that_crosses_posts_says_so_and_keeps_their_writers_apart(open_tab):
    tab = open_tab("thread").select("#post1 p", "#post2 p").click()
    posts = tab.record()["posts"]
    assert [(post["text"], post["result"]["verdict"]) for post in posts] == [
        (HUMAN, "human"),
        (MACHINE, "machine"),
    ]
    expect(tab.card).to_contain_text("The selection crosses posts")
    assert "posts" not in tab.select("#post1").click().record()


def test_a_failed_check_keeps_the_tabs_result_and_says_how_to_grant_access(open_tab):
    panel = open_tab("article", granted=False).panel()
    paste(panel, MIXED)
    expect(panel.locator(".onset")).to_be_visible()
    panel.get_by_role("button", name="Check this page").click()
    expect(panel.locator("#attempt")).to_contain_text("toolbar button, which grants access")
    expect(panel.locator("#whose")).to_have_text("The last result in this tab:")
    expect(panel.locator(".onset")).to_have_text(ONSET)


@pytest.mark.usefixtures("open_tab")
def test_a_google_document_is_read_through_its_export_without_its_comments(chromium, site):
    tab = Tab(chromium, f"{site.origin}{DOCUMENT}/edit?tab=t.1")
    assert tab.check_page().record()["text"] == f"On Heaps\n\n{HUMAN}\n\n{MACHINE}"
    assert site.exports[-1] == "format=txt&tab=t.1"
    tab.page.evaluate("location.hash = 'heading=h.1'")
    panel = tab.panel()
    expect(panel.locator(".onset")).to_have_text(ONSET)
    expect(panel.locator("#whose")).to_be_empty()

    chromium.context.clear_cookies()
    assert tab.check_page().record()["problem"]["code"] == "no_export"
    expect(panel.get_by_label("Text to check")).to_be_visible()
    tab.page.evaluate("history.pushState(null, '', '?tab=t.2')")
    expect(panel.locator("#whose")).to_contain_text(EARLIER)
