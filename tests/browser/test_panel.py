"""The panel, the report and the welcome page."""

import pytest
from playwright.sync_api import expect

from browser.tabs import SELECT, squeezed, violations
from daemons import eventually, worker_paused
from samples import HUMAN, MACHINE_SENTENCES, MIXED
from seamline.profiles import catalogue
from seamline.profiles.manifest import Manifest
from seamline.text.document import prepare

pytestmark = pytest.mark.browser


def save_report(panel, path):
    with panel.expect_download() as download:
        panel.get_by_role("button", name="Save report").click()
    download.value.save_as(path)
    report = panel.context.new_page()
    report.goto(path.as_uri())
    return report


def test_the_toolbar_button_opens_the_panel_and_checks_the_selection(open_tab, chromium):
    tab = open_tab("article")
    tab.page.evaluate(SELECT)
    chromium.press_toolbar_button(tab.page)
    tab.record()
    assert tab.marked("onset") == MACHINE_SENTENCES[:1]
    assert chromium.worker.evaluate("chrome.runtime.getContexts({contextTypes: ['SIDE_PANEL']})")


def test_the_panel_explains_a_result(open_tab):
    catalogue.use("balanced")
    tab = open_tab("skipped").start()
    result, panel = tab.record()["result"], tab.panel()
    expect(panel.locator(".onset")).to_have_text(f"Likely begins {MACHINE_SENTENCES[0]}")
    expect(panel.locator(".text .level-3")).to_have_count(
        sum((s["machine"] or 0) >= 0.75 for s in result["sentences"])
    )
    expect(panel.locator(".skipped .tag")).to_have_text(
        [f"Skipped: {kind}" for kind in ("code", "table", "quotation", "quotation")]
    )
    expect(panel.locator("figcaption")).to_contain_text(
        ["Machine probability", "Surprisal", "Intrinsic dimension"]
    )
    expect(panel.locator(".bar")).to_have_count(1 + len(result["source"]["candidates"]))
    # Python rounds a half to the even side, and the panel rounds it up.
    share = int(result["machine_share"] * 100 + 0.5)
    expect(panel.locator(".bar").first).to_contain_text(f"{share}%")
    measured = Manifest.load(catalogue.named("balanced")).false_alarms_at(result["words"])
    expect(panel.locator(".limits")).to_contain_text(
        f"about {round(1000 * measured.rate)} in 1,000"
    )


def test_a_verdict_says_how_little_was_checked_and_quotations_can_be_added(open_tab, tmp_path):
    tab = open_tab("quoted").start()
    share, panel = tab.record()["result"]["unchecked_share"], tab.panel()
    headline = f"No sign in the {int(100.5 - 100 * share)}% that was checked"
    expect(tab.card.locator("h2")).to_have_text(headline)
    expect(tab.card).to_contain_text("Skipped: heading, quotation.")
    for page in (panel, save_report(panel, tmp_path / "report.html")):
        expect(page.locator(".headline")).to_have_text(headline)

    panel.get_by_label("Check quotations too").click()
    expect(panel.locator(".headline")).to_have_text("Likely partly machine-written")
    expect(tab.card).to_contain_text(f"Sentence {len(prepare(HUMAN).prose) + 1} (")
    assert "".join(tab.marked("onset")) == MACHINE_SENTENCES[0]

    panel.get_by_label("Check quotations too").click()
    expect(tab.card.locator("h2")).to_have_text(headline)
    assert tab.marked("onset") == []


def test_choosing_a_sentence_by_mouse_or_keyboard_scrolls_the_page_to_it(open_tab):
    tab = open_tab("long").start()
    first, last = tab.page.locator("p").first, tab.page.locator("p").last
    expect(last).to_be_in_viewport()
    panel = tab.panel()
    panel.locator(".sentence").first.click()
    tab.page.bring_to_front()
    expect(first).to_be_in_viewport()
    panel.keyboard.press("End")
    panel.keyboard.press("Enter")
    expect(last).to_be_in_viewport()
    expect(first).not_to_be_in_viewport()


def test_the_panel_shows_progress_cancels_and_checks_the_page(open_tab):
    panel = open_tab("article").panel()
    with worker_paused():
        panel.get_by_role("button", name="Check this page").click()
        expect(panel.get_by_role("progressbar")).to_be_visible()
        assert violations(panel) == []
        panel.get_by_role("button", name="Cancel").click()
        expect(panel.locator("#status")).to_have_text("Check cancelled")
    panel.get_by_role("button", name="Check this page").click()
    expect(panel.locator(".onset")).to_contain_text(MACHINE_SENTENCES[0])


def test_switching_the_model_in_the_panel_switches_it_for_all(open_tab, cli):
    tab = open_tab("article")
    panel = tab.panel()
    expect(panel.get_by_label("Model")).to_have_value("fast")
    panel.get_by_label("Model").select_option("balanced")
    eventually(lambda: "* balanced" in cli("models", "list")[1])
    assert tab.start().record()["result"]["model"] == "balanced"


def test_a_text_field_gives_its_result_in_the_panel(open_tab):
    tab = open_tab("textarea")
    tab.page.locator("textarea").select_text()
    assert tab.click(editable=True).record()["text"] == MIXED
    expect(tab.card).to_contain_text("the marks are in the panel")
    expect(tab.panel().locator(".onset")).to_contain_text(MACHINE_SENTENCES[0])


def test_a_canvas_editor_offers_the_paste_box(open_tab, chromium):
    tab = open_tab("canvas").click(menuItemId="check-page")
    expect(tab.card.get_by_role("button", name="Open the paste box")).to_be_visible()
    panel = tab.panel()
    expect(panel.locator("#status")).to_contain_text("Google Docs")
    assert violations(panel) == []
    panel.get_by_label("Text to check").fill(MIXED)
    panel.get_by_role("button", name="Check this text").click()
    expect(panel.locator(".onset")).to_contain_text(MACHINE_SENTENCES[0])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Only a few words.", "under 50 words"),
        (" ", "no prose"),
        ("a" * 200_001, "200,000 characters"),
    ],
    ids=["short", "blank", "long"],
)
def test_pasted_text_that_cannot_be_judged_says_why(open_tab, text, words):
    panel = open_tab("article").panel()
    panel.get_by_label("Text to check").fill(text)
    panel.get_by_role("button", name="Check this text").click()
    expect(panel.locator("#status")).to_contain_text(words)


def test_the_report_stands_alone_and_markup_stays_text_everywhere(open_tab, tmp_path):
    tab = open_tab("markup").start()
    record, panel = tab.record(), tab.panel()
    report = save_report(panel, tmp_path / "report.html")
    for page in (panel, report):
        expect(page.locator(".text")).to_contain_text(
            "<img src=x onerror=alert(1)> and </style><b>bold</b>"
        )
        assert page.locator("main img, main b").count() == 0
    assert tab.card.locator("img, b").count() == 0

    assert report.locator("script, link, [src], [href]").count() == 0
    shown = squeezed(report.locator("main").inner_text())
    for words in (
        tab.page.url,
        record["date"][:4],
        record["result"]["model_version"],
        "Likely partly",
        "never proof",
    ):
        assert words in shown
    report.emulate_media(media="print", color_scheme="dark")
    expect(report.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_the_welcome_page_opens_reaches_the_daemon_and_checks_its_sample(chromium):
    page = chromium.welcome
    page.bring_to_front()
    expect(page.locator("#connection")).to_contain_text("Seamline is running")
    page.get_by_role("button", name="Check the sample").click()
    expect(page.locator(".onset")).to_contain_text("In that moment")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert violations(page) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_panel_and_the_report_have_no_accessibility_violations(open_tab, tmp_path, scheme):
    tab = open_tab("skipped").start()
    panel = tab.panel()
    for page in (panel, save_report(panel, tmp_path / "report.html")):
        page.bring_to_front()
        page.emulate_media(color_scheme=scheme)
        assert violations(page) == []
