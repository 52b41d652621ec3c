"""Where the card stands, what it leaves to the page, and how the onset is brought into view."""

import pytest
from playwright.sync_api import expect

from browser.tabs import COVERED, NOTHING_COVERED, violations
from samples import MACHINE_SENTENCES

pytestmark = pytest.mark.browser

HIDDEN = "The page hides the place where it begins"
# Whether a click on the onset's first line would land on its paragraph.
ONSET_IN_SIGHT = """() => {
  const [onset] = CSS.highlights.get("seamline-onset");
  const [line] = onset.getClientRects();
  const found = document.elementFromPoint(line.left + 2, line.top + 4);
  return found === onset.startContainer.parentElement;
}"""
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def checked(tab):
    assert tab.start().record()["result"]["spans"]
    return tab


@pytest.mark.parametrize(
    ("width", "height", "zoom"),
    [(700, 720, 1), (1280, 720, 1.5), (640, 360, 1)],
    ids=["narrow", "zoomed by the page", "zoomed to 200%"],
)
def test_the_card_stays_on_the_screen_and_hides_no_mark(open_tab, width, height, zoom):
    tab = open_tab("column")
    tab.page.set_viewport_size({"width": width, "height": height})
    tab.page.evaluate("(zoom) => (document.documentElement.style.zoom = zoom)", zoom)
    checked(tab)
    expect(tab.card.get_by_role("heading")).to_be_visible()
    assert tab.page.evaluate(ONSET_IN_SIGHT)
    for _ in range(8):
        assert tab.page.evaluate(COVERED) == NOTHING_COVERED
        tab.page.evaluate(f"scrollBy(0, 60); {TWO_FRAMES}")


def test_the_card_folds_without_losing_the_marks_and_shrinks_beside_other_text(open_tab):
    tab = open_tab("dark")
    tab.page.evaluate("document.body.style.paddingBottom = '300vh'")
    details = checked(tab).card.get_by_role("button", name="Details")
    tab.card.get_by_role("button", name="Fold", exact=True).click()
    expect(details).to_be_hidden()
    expect(tab.card.get_by_role("heading")).to_be_visible()
    assert tab.marked("onset") == MACHINE_SENTENCES[:1]
    tab.card.get_by_role("button", name="Unfold").click()
    for scheme in ("light", "dark"):
        tab.page.emulate_media(color_scheme=scheme)
        assert violations(tab.page, "seamline-card") == []

    cover = '<div id="cover" style="position: fixed; inset: 0; background: white"></div>'
    for away, back in [
        ("scrollTo(0, 1500)", "scrollTo(0, 0)"),
        (f"text.insertAdjacentHTML('afterend', '{cover}')", "cover.remove()"),
    ]:
        tab.page.evaluate(away)
        expect(tab.card.get_by_role("heading")).to_be_hidden()
        tab.page.evaluate(back)
        expect(details).to_be_visible()


def test_the_card_leaves_the_keys_to_the_page(open_tab):
    tab = open_tab("inner-pane")
    tab.page.locator("#text").focus()
    checked(tab).card.get_by_role("button", name="Fold", exact=True).click()
    expect(tab.page.locator("#text")).to_be_focused()
    tab.page.keyboard.press("Home")
    tab.page.wait_for_function("text.scrollTop === 0")


def test_the_onset_is_brought_out_from_under_a_sticky_header_and_its_quotation_leads_back(open_tab):
    tab = open_tab("column")
    tab.page.evaluate("text.children[2].scrollIntoView(); scrollBy(0, -20)")
    assert checked(tab).page.evaluate(ONSET_IN_SIGHT)
    tab.page.evaluate("text.children[2].scrollIntoView()")
    assert not tab.page.evaluate(ONSET_IN_SIGHT)
    tab.page.evaluate(TWO_FRAMES)
    if (unfold := tab.card.get_by_role("button", name="Unfold")).count():
        unfold.click()
    tab.card.get_by_role("button", name=MACHINE_SENTENCES[0][:30]).click()
    assert tab.page.evaluate(ONSET_IN_SIGHT)


def test_the_onset_is_brought_into_view_in_a_pane_without_moving_the_page(open_tab):
    tab = checked(open_tab("inner-pane"))
    assert tab.page.evaluate(ONSET_IN_SIGHT)
    assert tab.page.evaluate("scrollY") == 0
    expect(tab.card).not_to_contain_text(HIDDEN)


def test_the_card_says_that_the_onset_is_hidden_until_it_is_unfolded(open_tab):
    tab = checked(open_tab("read-more"))
    expect(tab.card).to_contain_text(HIDDEN)
    assert tab.page.evaluate("text.scrollTop") == 0
    tab.page.get_by_role("button", name="Read more").click()
    expect(tab.card).not_to_contain_text(HIDDEN)


def test_escape_clears_only_ours_and_is_then_the_pages_again(open_tab):
    tab = checked(open_tab("modal"))
    tab.page.keyboard.press("Escape")
    assert tab.card.count() == tab.page.evaluate("CSS.highlights.size") == 0
    assert tab.page.evaluate("[text.open, heard]") == [True, []]
    tab.page.keyboard.press("Escape")
    expect(tab.page.locator("dialog")).to_be_hidden()


def test_escape_clears_from_a_frame_from_outside_it_and_from_the_panel(open_tab):
    tab = open_tab("same-origin-frame")
    frame, panel = tab.page.frames[1], tab.panel()
    tab.page.evaluate("document.body.prepend(document.createElement('input'))")
    for focused in (
        frame.locator("a").first,
        tab.page.locator("input"),
        panel.locator("#check-page"),
    ):
        tab.check_page().record()
        assert tab.marked("onset", frame) == MACHINE_SENTENCES[:1]
        focused.press("Escape")
        expect(tab.card).to_have_count(0)
        assert tab.marked("onset", frame) == []


def test_a_reloaded_extension_leaves_no_second_card(open_tab, chromium):
    settings = chromium.context.new_page()
    settings.goto("chrome://extensions")
    # Without it, the browser does not load an unpacked extension a second time.
    settings.evaluate("chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})")
    tab = checked(open_tab("dark"))
    with chromium.context.expect_event("serviceworker") as started:
        chromium.worker.evaluate("setTimeout(() => chrome.runtime.reload())")
    chromium.worker = started.value
    expect(tab.card).to_have_count(0)
    assert tab.marked("onset") == []

    chromium.context.pages[-1].wait_for_load_state()
    chromium.press_toolbar_button(tab.page)
    assert checked(tab).card.count() == 1
    assert tab.marked("onset") == MACHINE_SENTENCES[:1]
