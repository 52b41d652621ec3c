"""Firefox, always through its real context menu."""

import json
import os
import subprocess
import zipfile

import pytest

from browser import firefox as firefox_driver
from browser.tabs import SELECT
from daemons import eventually
from samples import MACHINE_SENTENCES, ROOT, long_text
from seamline.desktop import browsers

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def firefox(daemon, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("user")))
        patch.delenv("XDG_CONFIG_HOME", raising=False)
        browsers.register()
        with firefox_driver.start(tmp_path_factory.mktemp("firefox")) as firefox:
            yield firefox


@pytest.mark.parametrize("name", ["article", "strict-csp", "shadow", "hostile-css", "editable"])
def test_the_onset_is_marked_and_escape_clears_it(firefox, site, name):
    firefox.driver.navigate(site.url(name))
    firefox.run(f"({SELECT})()")
    firefox.choose_from_menu(firefox.driver.find_element("css selector", "#text p"))
    eventually(lambda: "Likely partly machine-written" in firefox.card(), 20)
    assert firefox.marked("onset") == MACHINE_SENTENCES[:1]
    painted = firefox.driver.screenshot(format="hash")
    firefox.run("CSS.highlights.delete('seamline-onset')")
    assert firefox.driver.screenshot(format="hash") != painted

    firefox.driver.actions.sequence("key", "keyboard").send_keys("\ue00c").perform()
    eventually(lambda: not firefox.card())
    assert firefox.marked("machine") == []


def test_check_this_page_opens_the_sidebar_with_the_result(firefox, site):
    firefox.in_chrome("SidebarController.hide()")
    firefox.driver.navigate(site.url("article"))
    firefox.choose_from_menu(
        firefox.driver.find_element("css selector", "aside"), "Check this page"
    )
    eventually(lambda: MACHINE_SENTENCES[0] in firefox.sidebar(".onset"), 20)


def test_a_selection_that_the_browser_cut_short_says_so(firefox, site):
    firefox.driver.navigate(site.url("cross-origin-frame"))
    firefox.driver.switch_to_frame(0)
    firefox.run(f"text.append({json.dumps(long_text(3500))}); ({SELECT})()")
    firefox.choose_from_menu(firefox.driver.find_element("css selector", "#text p"))
    firefox.driver.switch_to_frame()
    eventually(lambda: "cut this selection short" in firefox.sidebar("#status"), 20)


def test_the_store_zips_hold_the_extension_and_pass_mozillas_linter(cli, tmp_path):
    chromium, firefox = map(zipfile.ZipFile, cli("extension", "--zip", tmp_path)[1].splitlines())
    assert chromium.namelist() == firefox.namelist()
    assert "host_permissions" not in json.loads(chromium.read("manifest.json"))
    firefox.extractall(tmp_path / "unpacked")
    command = [ROOT / "node_modules/.bin/web-ext", "lint", "--no-config-discovery", "--output=json"]

    def lint(folder):
        quiet = {**os.environ, "NO_UPDATE_NOTIFIER": "1"}
        return json.loads(
            subprocess.run([*command, "-s", folder], capture_output=True, env=quiet).stdout
        )

    packed = lint(tmp_path / "unpacked")
    assert packed["errors"] == lint(ROOT / "extension")["errors"] == []
    # That call is made only where the API exists.
    assert [each["message"] for each in packed["warnings"]] == ["sidePanel.open is not supported"]
