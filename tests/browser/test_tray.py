"""The daemon's icon in a real tray, worked with the mouse and the keyboard."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from browser.screen import open_screen, running
from browser.tabs import violations
from daemons import eventually
from seamline.bench.chromium import Chromium
from seamline.desktop import launchers
from seamline.service import lifecycle

pytestmark = pytest.mark.browser

TRAYER = "trayer --edge top --align left --widthtype pixel --width 32 --height 32".split()


@pytest.fixture(scope="module")
def screen(daemon):
    """The daemon is started again, on a desktop whose tray comes after it, as at login."""
    bus = ["dbus-daemon", "--session", "--nofork", "--print-address"]
    with open_screen() as screen, running(bus, stdout=subprocess.PIPE) as session:
        screen.env["DBUS_SESSION_BUS_ADDRESS"] = session.stdout.readline().decode().strip()
        start_on(screen)
        assert "no tray icons" in lifecycle.find().health()["no_tray"]
        with running(TRAYER, env=screen.env):
            eventually(lambda: lifecycle.find().health()["tray"])
            yield screen
            lifecycle.stop()


def start_on(screen):
    lifecycle.stop()
    with pytest.MonkeyPatch.context() as patch:
        for name in ("DISPLAY", "DBUS_SESSION_BUS_ADDRESS"):
            patch.setenv(name, screen.env[name])
        daemon = lifecycle.start()
    eventually(lambda: daemon.health()["status"] == "ready")


def choose(screen, *keys):
    """The keys pass over the items that only say something."""
    before = screen.windows()

    def opened():
        screen.click(16, 16, 3)
        screen.do("sleep", 1)
        return screen.windows() - before

    eventually(opened)
    screen.do("key", "--delay", 100, *keys, "Return")
    eventually(lambda: not screen.windows() - before)


def test_a_model_picked_in_the_tray_answers_the_next_browser_check(screen, open_tab, cli):
    tab = open_tab("article")
    assert tab.start().record()["result"]["model"] == "fast"
    panel = tab.panel()
    expect(panel.get_by_label("Model")).to_have_value("fast")
    choose(screen, "Home")
    expect(panel.get_by_label("Model")).to_have_value("balanced")
    assert "* balanced" in cli("models", "list")[1]
    assert open_tab("article").start().record()["result"]["model"] == "balanced"


def test_the_menu_unloads_the_models(screen):
    eventually(lambda: lifecycle.find().health()["status"] != "loading")
    choose(screen, "End", *["Up"] * 4)
    eventually(lambda: lifecycle.find().health()["status"] == "idle")


def test_a_browser_with_no_native_host_pairs_by_a_code(screen, playwright, tmp_path, cli):
    chromium = Chromium(playwright, tmp_path)
    page = chromium.context.new_page()
    page.goto(f"chrome-extension://{chromium.extension_id}/panel/welcome.html")
    code = cli("pair")[1].strip()
    for typed, words in [
        (re.sub("....$", "0000", code), "That code is wrong"),
        (code.lower().replace("-", " "), "Seamline is running on this computer"),
    ]:
        page.get_by_label("Pairing code").fill(typed)
        assert violations(page) == []
        page.get_by_role("button", name="Pair").click()
        expect(page.get_by_label("Connection")).to_contain_text(words)
    chromium.context.close()

    chromium = Chromium(playwright, tmp_path)
    page = chromium.context.new_page()
    page.goto(f"chrome-extension://{chromium.extension_id}/panel/welcome.html")
    page.get_by_role("button", name="Check the sample").click()
    expect(page.locator("#status")).to_contain_text("Likely")
    chromium.context.close()


def test_the_menu_sets_the_start_at_login_and_quits(screen, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    start_on(screen)
    choose(screen, "End", *["Up"] * 3)
    eventually(launchers.autostart)
    choose(screen, "End")
    eventually(lambda: not lifecycle.find())
