"""The deep check in the side panel."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser.conftest import chromium, open_tab, playwright, site, user_data_dir  # noqa: F401
from browser.tabs import violations
from browser.test_panel import save_report
from daemons import eventually
from samples import HUMAN, MACHINE
from seamline.dart.classifier import Classifier
from seamline.desktop import tray_menu
from seamline.service import lifecycle

from .data import REPHRASINGS

pytestmark = pytest.mark.browser


@pytest.fixture
def panel(request):
    """It shows a result. The emoji make the browser's offsets differ from the daemon's."""
    panel = request.getfixturevalue("open_tab")("article").panel()
    panel.get_by_label("Text to check").fill(f"{'😀' * 20} {HUMAN} {MACHINE}")
    expect(panel.get_by_role("button", name="Deep check")).to_be_hidden()
    panel.get_by_role("button", name="Check this text").click()
    return panel


def test_the_panel_runs_cancels_shows_and_saves_a_deep_check(panel, rephraser, merged, tmp_path):
    gaps, origins = [[0.0] * 4, [1.0] * 4], ["GPT-4o", "GPT-3.5"]
    Classifier("any on a server", merged.name, "tree", gaps, origins, 0.25).save()
    deep = panel.locator("#deep")
    for words in ("20 seconds to a minute", "cannot tell you who wrote", "on this computer"):
        expect(deep).to_contain_text(words)
    rephraser.awake.clear()
    deep.get_by_role("button", name="Deep check").click()
    expect(deep).to_contain_text("Step 1 of 3")
    assert MACHINE in eventually(lambda: rephraser.requests)[0][1].decode()
    assert violations(panel) == []
    deep.get_by_role("button", name="Cancel").click()
    expect(deep).to_contain_text("Check cancelled")

    rephraser.awake.set()
    deep.get_by_role("button", name="Deep check").click()
    expect(deep).to_contain_text("was right 25% of the time")
    expect(deep).to_contain_text("hardly better than a guess")
    expect(deep).to_contain_text("suspected words went to the rephraser, any on a server")
    expect(deep).to_contain_text("Reworded once, the text kept")
    assert sorted(deep.locator(".rephrasing").all_text_contents()) == sorted(REPHRASINGS)
    expect(deep.locator(".meaning .concept").first).to_be_hidden()
    deep.get_by_text("The meaning of each sentence").click()
    expect(deep.get_by_text("A box is an idea")).to_be_visible()
    expect(deep).not_to_contain_text("ARG")
    expect(deep.locator(".meaning .concept").first).to_be_visible()
    expect(deep.locator(".concept.gained").first).to_be_attached()
    assert violations(panel) == []
    for wanted in (False, True):
        panel.get_by_label("Put the deep check in the report").set_checked(wanted)
        report = save_report(panel, tmp_path / "report.html")
        assert (REPHRASINGS[0] in report.locator("body").text_content()) == wanted

    panel.get_by_role("button", name="Check this page").click()
    expect(deep.get_by_role("button", name="Deep check")).to_be_visible()
    expect(deep.locator(".rephrasing")).to_have_count(0)


@pytest.fixture
def lacking(daemon, tmp_path):
    """The daemon runs in a copy of this environment that lacks one package of the extra."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if not path.name.lower().startswith("unidecode"):
            (packages / path.name).symlink_to(path)
    lifecycle.stop()
    subprocess.run([tmp_path / "env/bin/python", "-m", "seamline", "start"], check=True)
    yield lifecycle.find()
    lifecycle.stop()


def test_without_the_extra_the_panel_and_the_tray_offer_to_install_it(lacking, panel, rephraser):
    def actions():
        return [item.action for item in tray_menu.items(lacking.health(), [], False, None)]

    assert "install_deep" in actions()
    deep = panel.locator("#deep")
    deep.get_by_role("button", name="Deep check").click()
    expect(deep).to_contain_text("is not installed")
    deep.get_by_role("button", name="Install and check").click()
    expect(deep.locator(".rephrasing")).to_have_count(2, timeout=180_000)
    assert "install_deep" not in actions()
