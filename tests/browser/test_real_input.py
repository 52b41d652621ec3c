"""Chromium on a screen, worked with the mouse and the keyboard. Nothing grants access but those."""

import os
import time

import pytest
from playwright.sync_api import expect

from browser.screen import open_screen, running
from browser.tabs import SELECT, reported_onset, squeezed
from daemons import eventually, worker_paused
from documents import write_pdf
from samples import MACHINE_SENTENCES, MIXED
from seamline.bench.chromium import QUIET, Chromium, executable
from seamline.desktop import browsers
from seamline.settings import bundled

pytestmark = pytest.mark.browser

PANELS = "chrome.runtime.getContexts({contextTypes: ['SIDE_PANEL']})"


@pytest.fixture(scope="module")
def screen():
    with open_screen() as screen:
        yield screen


@pytest.fixture
def chromium(playwright, daemon, screen, tmp_path):
    """A new one for each test, so that its panel starts closed."""
    browsers.register_user_data_dir(tmp_path)
    chromium = Chromium(playwright, tmp_path, headless=False, no_viewport=True, env=screen.env)
    # Real keys and clicks go to whatever is in front.
    chromium.welcome.close()
    yield chromium
    chromium.context.close()


def on_screen(tab, x, y):
    left, top = tab.page.evaluate(
        "[screenX + (outerWidth - innerWidth) / 2, screenY + outerHeight - innerHeight]"
    )
    return int(left + x), int(top + y)


def first_line(tab, locator):
    box = locator.bounding_box()
    return on_screen(tab, box["x"] + 30, box["y"] + 14)


def point_at(screen, frame, x, y):
    """Move the mouse until the frame hears it: one that has loaded may not be drawn yet."""
    frame.evaluate("addEventListener('mousemove', () => { window.pointedAt = true; })")

    def heard():
        screen.do("mousemove", x + 1, y, "mousemove", x, y)
        return frame.evaluate("window.pointedAt")

    eventually(heard)
    return x, y


def test_the_context_menu_marks_the_page_and_details_opens_the_panel(open_tab, screen, chromium):
    tab = open_tab("dark", granted=False)
    tab.page.evaluate(SELECT)
    line = first_line(tab, tab.page.locator("p").first)
    screen.choose_our_menu_item(*point_at(screen, tab.page, *line))
    tab.record()
    assert tab.marked("onset") == MACHINE_SENTENCES[:1]
    assert chromium.worker.evaluate(PANELS) == []
    tab.card.get_by_role("button", name="Details").click()
    eventually(lambda: chromium.worker.evaluate(PANELS))


def test_the_keyboard_shortcut_finds_a_selection_in_a_frame(open_tab, screen):
    tab = open_tab("same-origin-frame", granted=False)
    frame = tab.page.frames[1]
    frame.evaluate("addEventListener('click', () => { window.clicked = true; })")
    line = first_line(tab, frame.locator("article p").last)
    screen.click(*point_at(screen, frame, *line))
    # Playwright tells every page that it has the focus, so only the click shows who has it.
    frame.wait_for_function("window.clicked")
    frame.evaluate(SELECT)
    screen.do("key", "alt+shift+o")
    assert tab.record().get("problem") is None
    assert tab.marked("onset", frame) == MACHINE_SENTENCES[:1]
    expect(tab.card).to_contain_text("Likely partly")


def test_a_cross_origin_frame_gives_its_result_in_the_panel(open_tab, screen, chromium):
    tab = open_tab("cross-origin-frame", granted=False)
    frame = tab.page.frames[1]
    frame.evaluate(SELECT)
    line = first_line(tab, frame.locator("article p").first)
    screen.choose_our_menu_item(*point_at(screen, frame, *line))
    record = tab.record()
    assert reported_onset(record) == MACHINE_SENTENCES[0]
    assert "cannot mark this text" in record["notes"][0]
    assert tab.card.count() == 0
    eventually(lambda: chromium.worker.evaluate(PANELS))


def test_the_pdf_viewer_gives_its_result_in_the_panel(open_tab, screen, chromium, site, tmp_path):
    site.files["essay.pdf"] = write_pdf(tmp_path / "essay.pdf", [MIXED]).read_bytes()
    tab = open_tab("essay.pdf", granted=False)
    # The viewer offers no sign that it has drawn the page.
    time.sleep(5)
    middle = on_screen(tab, tab.page.evaluate("innerWidth") * 0.6, 130)
    screen.click(*middle)
    screen.do("key", "ctrl+a", "sleep", 0.5)
    screen.choose_our_menu_item(*middle)
    record = tab.record()
    assert squeezed(record["text"]).startswith(MIXED)
    assert reported_onset(record) == MACHINE_SENTENCES[0]
    eventually(lambda: chromium.worker.evaluate(PANELS))


def test_the_selection_button_is_off_until_the_person_grants_access(open_tab, screen, chromium):
    def select_by_mouse(tab):
        tab.page.bring_to_front()
        tab.page.locator("p").last.click(click_count=3, position={"x": 5, "y": 10})
        tab.page.wait_for_timeout(500)
        return tab.page.locator("seamline-button button")

    tab = open_tab("dark", granted=False)
    assert select_by_mouse(tab).count() == 0
    assert chromium.worker.evaluate("chrome.permissions.getAll()")["origins"] == []

    panel = tab.panel()
    panel.get_by_label("Show a button").click()
    # The browser's own question. It ignores keys at first, and starts on "Deny".
    screen.do("sleep", 4, "key", "--delay", 200, "Tab", "Return")
    eventually(
        lambda: chromium.worker.evaluate("chrome.scripting.getRegisteredContentScripts()"), 15
    )

    for page in (tab, open_tab("dark", granted=False)):
        select_by_mouse(page).click()
        expect(page.card).to_contain_text("Likely machine-written")

    tab.page.bring_to_front()
    button = tab.page.locator("seamline-button button")
    for words, offered in [(49, 0), (50, 1)]:
        tab.page.evaluate("(words) => (document.body.textContent = 'word '.repeat(words))", words)
        tab.page.keyboard.press("Control+a")
        tab.page.wait_for_timeout(0 if offered else 300)
        expect(button).to_have_count(offered)
    tab.page.evaluate("(text) => (document.body.innerHTML = `<p>${text}</p>`)", MIXED)

    panel.bring_to_front()
    panel.get_by_label("Show a button").click()
    eventually(
        lambda: not chromium.worker.evaluate("chrome.scripting.getRegisteredContentScripts()")
    )
    assert select_by_mouse(tab).count() == 0


def test_a_check_of_over_35_seconds_finishes_with_no_debugger_attached(
    daemon, screen, site, tmp_path
):
    """Playwright keeps the background alive, and so would hide the failure that this is about."""
    browsers.register_user_data_dir(tmp_path)
    command = [
        executable(),
        f"--user-data-dir={tmp_path}",
        f"--load-extension={bundled('extension')}",
    ]
    command += [*QUIET, "--start-maximized", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    with running([*command, site.url("watched")], env=screen.env):
        screen.wait_for("Welcome to Seamline")
        screen.do("key", "ctrl+w")
        screen.wait_for("[Ready]")
        screen.click(1200, 700)
        screen.wait_for("[Selected]")
        with worker_paused():
            screen.choose_our_menu_item(90, 215)
            screen.wait_for("Waiting for Seamline")
            time.sleep(40)
        screen.wait_for(MACHINE_SENTENCES[0][:60])
