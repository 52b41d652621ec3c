"""The panel, the report and the welcome page."""

import pytest
from playwright.sync_api import expect

import hubs
from browser.tabs import SELECT, paste, squeezed, violations
from daemons import eventually, worker_paused
from samples import GERMAN, HUMAN, HUMAN_PARAGRAPHS, MACHINE, MACHINE_SENTENCES, MIXED
from seamline.profiles import catalogue
from seamline.report import wording
from seamline.service import lifecycle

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


def test_the_panel_explains_a_result_and_folds_its_charts_away(open_tab):
    catalogue.use("balanced")
    tab = open_tab("skipped").start()
    summary, panel = tab.record()["summary"], tab.panel()
    expect(panel.locator(".onset")).to_have_text(MACHINE_SENTENCES[0])
    expect(panel.locator(".generated")).to_have_text(MACHINE_SENTENCES[1:])
    expect(panel.locator(".skipped .tag")).to_have_text(
        [f"Skipped: {kind}" for kind in ("code", "table", "quotation")]
    )
    expect(panel.locator(".limits li")).to_have_text(summary["limits"])
    shown = panel.locator("#status").inner_text()
    assert squeezed(shown) in squeezed(tab.card.inner_text())
    assert summary["source"] in shown
    assert shown.count("%") == summary["lead"].count("%") == 1

    charts = panel.locator("figcaption")
    expect(charts.first).to_be_hidden()
    panel.get_by_text("Technical charts").click()
    expect(charts).to_contain_text(
        ["Higher points to a machine", *["Lower points to a machine"] * 2]
    )
    for scheme in ("light", "dark"):
        panel.emulate_media(color_scheme=scheme)
        assert violations(panel) == []


def test_a_text_that_is_not_flagged_gets_no_shade_or_figure_and_is_not_cleared(open_tab):
    panel = open_tab("article").panel()
    paste(panel, HUMAN)
    expect(panel.locator("#status")).to_contain_text("The fast model misses about")
    assert panel.locator(".onset, .generated, .legend, .passage, .flagged").count() == 0
    shown = panel.locator("#status, #findings").all_text_contents()
    assert not any("%" in part or "Machine score" in part for part in shown)


def test_high_scores_under_a_verdict_that_accuses_no_one_are_not_shown(open_tab, chromium):
    """The scores are a real check's, and the verdict is set to one that is hard to come by."""
    tab = open_tab("dark").start()
    record = tab.record()
    withheld = {"verdict": "inconclusive", "reason": "weak_evidence", "edited": True}
    record["result"] |= {**withheld, "spans": [], "source": None, "miss_rate": 0.2}
    record["summary"] = wording.summarize(record["text"], record["result"])
    chromium.worker.evaluate("(r) => chrome.storage.session.set({[`check:${r.tabId}`]: r})", record)
    panel = tab.panel()
    expect(panel.locator("#status h2")).to_have_text("Inconclusive; possibly reworded")
    expect(panel.locator("#status")).to_contain_text(wording.EDITED)
    assert panel.locator(".onset, .generated, .passage, .flagged").count() == 0
    assert "Machine score" not in panel.locator("#findings").text_content()


def test_each_of_several_passages_is_quoted_and_can_be_clicked(open_tab):
    panel = open_tab("article").panel()
    paste(panel, "\n\n".join([HUMAN, MACHINE, *HUMAN_PARAGRAPHS[:3], MACHINE]))
    expect(panel.locator(".passage q")).to_contain_text([MACHINE[:40]] * 2)
    expect(panel.locator(".onset").last).not_to_be_in_viewport()
    panel.locator(".passage").last.click()
    expect(panel.locator(".onset").last).to_be_in_viewport()


def test_pasted_text_keeps_its_paragraphs_line_breaks_and_lists(open_tab):
    panel = open_tab("article").panel()
    text = f"1. Push each item.\n2. Pop them all.\n\n{HUMAN}\n{MACHINE}\n\n- One more\n- The last"
    paste(panel, text)
    assert panel.locator(".text").inner_text() == text


def test_each_tab_keeps_its_own_scroll_position(open_tab, chromium):
    first, second = (open_tab(name).start() for name in ("article", "dark"))
    panel = chromium.context.new_page()
    panel.set_viewport_size({"width": 400, "height": 400})
    panel.goto(f"chrome-extension://{chromium.extension_id}/panel/panel.html")
    for tab, title, found, left in [
        (first, "An article", 0, 300),
        (second, "A dark page", 0, 150),
        (first, "An article", 300, 300),
        (second, "A dark page", 150, 150),
    ]:
        chromium.worker.evaluate("(id) => chrome.tabs.update(id, {active: true})", tab.id)
        expect(panel.locator("#status")).to_contain_text(title)
        expect(panel.locator("#deep")).to_be_visible()
        eventually(lambda found=found: panel.evaluate("scrollY") == found)
        panel.evaluate("(y) => { scrollTo(0, y); dispatchEvent(new Event('scroll')); }", left)


def test_a_verdict_says_how_little_was_checked_and_quotations_can_be_added(open_tab, tmp_path):
    tab = open_tab("quoted").start()
    share, panel = tab.record()["result"]["unchecked_share"], tab.panel()
    headline = f"No sign in the {int(100.5 - 100 * share)}% that was checked"
    expect(tab.card.locator("h2")).to_have_text(headline)
    expect(tab.card).to_contain_text("Skipped: heading, quotation.")
    for page in (panel, save_report(panel, tmp_path / "report.html")):
        expect(page.get_by_role("heading", name=headline)).to_be_visible()

    panel.get_by_label("Check quotations too").click()
    expect(panel.locator(".headline")).to_have_text("Likely partly machine-written")
    for shown in (tab.card, save_report(panel, tmp_path / "again.html").locator("body")):
        expect(shown).to_contain_text("Quotations were checked too")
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
        expect(panel.locator("#attempt h2")).to_have_text("Check cancelled")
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
    tab = open_tab("canvas").check_page()
    expect(tab.card.get_by_role("button", name="Open the paste box")).to_be_visible()
    panel = tab.panel()
    expect(panel.locator("#attempt")).to_contain_text("drawn as a picture")
    assert violations(panel) == []
    paste(panel, MIXED)
    expect(panel.locator(".onset")).to_contain_text(MACHINE_SENTENCES[0])


def test_pasted_text_that_cannot_be_judged_has_a_headline_that_says_why(open_tab):
    panel = open_tab("article").panel()
    for text, headline in [
        ("Only a few words.", "Too short to judge"),
        (GERMAN, "Not English, so not checked"),
        (" ", "No prose to check"),
        ("word " * 40_001, "This text is too long"),
    ]:
        paste(panel, text)
        expect(panel.get_by_role("heading", name=headline)).to_be_visible()
    expect(panel.locator("#attempt")).to_contain_text("200,000 characters")


def test_the_report_stands_alone_and_markup_stays_text_everywhere(open_tab, tmp_path):
    tab = open_tab("markup").start()
    record, panel = tab.record(), tab.panel()
    report = save_report(panel, tmp_path / "report.html")
    for page in (panel, report):
        expect(page.locator(".text")).to_contain_text(
            "<img src=x onerror=alert(1)> and </style><b>bold</b>"
        )
        assert page.locator("img, b").count() == 0
    assert tab.card.locator("img, b").count() == 0

    assert report.locator('script, link, [src], [href]:not([href^="#"])').count() == 0
    shown = squeezed(report.locator("body").inner_text())
    for words in (
        tab.page.url,
        "Markup in the text",
        record["result"]["model_version"],
        "Likely partly",
        "never proof",
    ):
        assert words in shown


def test_the_welcome_page_opens_reaches_the_daemon_and_checks_its_sample(chromium):
    page = chromium.welcome
    page.bring_to_front()
    expect(page.locator("#connection")).to_contain_text("Seamline is running")
    page.get_by_role("button", name="Check the sample").click()
    expect(page.locator(".onset")).to_contain_text("In that moment")
    for shown in (".onset", "#status h2"):
        expect(page.locator(shown)).to_be_in_viewport(ratio=0.99)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert violations(page) == []


@pytest.fixture
def hub(daemon, tmp_path):
    """The daemon has no model but `fast`, and downloads from a hub on loopback."""
    with pytest.MonkeyPatch.context() as patch, hubs.serve(patch, tmp_path / "cache") as server:
        lifecycle.stop()
        lifecycle.start()
        yield server
        lifecycle.stop()
    lifecycle.start()


def test_progress_that_arrives_after_a_cancel_is_not_reported(hub, open_tab):
    hub.fault = "slow"
    reports = (
        open_tab("article")
        .panel()
        .evaluate(
            """async () => {
          const { ask } = await import("/background/daemon.js");
          const stop = new AbortController();
          let reports = 0;
          // The cancel is held back, as a slow socket would hold it, so that progress keeps coming.
          const send = WebSocket.prototype.send;
          let release;
          WebSocket.prototype.send = function (data) {
            if (JSON.parse(data).type !== "cancel") return send.call(this, data);
            release = () => send.call(this, data);
            let late = 0;
            this.addEventListener("message", () => ++late === 2 && arrived.resolve());
          };
          const arrived = Promise.withResolvers();
          const onProgress = ({ stage }) => {
            if (stage !== "downloading") return;
            reports++;
            stop.abort();
          };
          const request = { type: "use_model", name: "balanced" };
          await ask(request, onProgress, stop.signal).catch(({ code }) => {
            if (code !== "cancelled") throw new Error(code);
          });
          await arrived.promise;
          release();
          return reports;
        }"""
        )
    )
    assert reports == 1
    eventually(lambda: not lifecycle.find().health()["downloads"])


def test_a_download_is_asked_about_shown_and_cancelled_and_a_failed_one_reported(
    hub, open_tab, chromium
):
    hub.fault = "slow"
    panel = open_tab("article").panel()
    picker, switch = panel.get_by_label("Model"), panel.locator("#switch")
    expect(picker).to_have_value("fast")
    picker.press("ArrowUp")
    expect(switch).to_contain_text("The balanced model needs a download of")
    switch.get_by_role("button", name="Not now").click()
    expect(picker).to_have_value("fast")
    assert hub.requests == []

    picker.press("ArrowUp")
    switch.get_by_role("button", name="Download").click()
    expect(switch).to_contain_text(" MB of ")
    assert violations(panel) == []
    switch.get_by_role("button", name="Cancel").click()
    expect(switch).to_contain_text("was cancelled")
    expect(picker).to_have_value("fast")
    eventually(lambda: not lifecycle.find().health()["downloads"])

    hub.fault = "missing"
    catalogue.use("balanced")
    welcome = chromium.context.new_page()
    welcome.goto(f"chrome-extension://{chromium.extension_id}/panel/welcome.html")
    expect(welcome.locator("#switch")).to_contain_text("The balanced model could not be set up")
    expect(welcome.locator("#switch").get_by_role("button", name="Try again")).to_be_visible()
