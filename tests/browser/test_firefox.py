"""Firefox, always through its real context menu."""

import json
import os
import subprocess
import zipfile

import pytest

from browser import firefox as firefox_driver
from browser.pages import DOCUMENT
from browser.tabs import COVERED, NOTHING_COVERED, SELECT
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


def check_selection(firefox, address):
    firefox.driver.navigate(address)
    firefox.run(f"({SELECT})()")
    firefox.choose_from_menu(firefox.driver.find_element("css selector", "#text p"))
    eventually(lambda: "Likely partly machine-written" in firefox.card(), 20)


def check_page(firefox, address, target):
    firefox.driver.navigate(address)
    firefox.choose_from_menu(firefox.driver.find_element("css selector", target), "Check this page")


@pytest.mark.parametrize("name", ["article", "strict-csp", "shadow", "hostile-css", "editable"])
def test_the_onset_is_marked_and_escape_clears_it(firefox, site, name):
    check_selection(firefox, site.url(name))
    assert firefox.marked("onset") == MACHINE_SENTENCES[:1]
    painted = firefox.driver.screenshot(format="hash")
    firefox.run("CSS.highlights.delete('seamline-onset')")
    assert firefox.driver.screenshot(format="hash") != painted

    firefox.driver.actions.sequence("key", "keyboard").send_keys("\ue00c").perform()
    eventually(lambda: not firefox.card())
    assert firefox.marked("machine") == []


def test_check_this_page_opens_the_sidebar_with_the_result(firefox, site):
    firefox.in_chrome("SidebarController.hide()")
    check_page(firefox, site.url("article"), "aside")
    eventually(lambda: MACHINE_SENTENCES[0] in firefox.sidebar(".onset"), 20)


def test_the_verdict_follows_its_text_and_goes_with_it(firefox, site):
    check_page(firefox, site.url("next-student"), "h2")
    eventually(lambda: firefox.marked("onset"), 20)
    firefox.run("draw(second)")
    eventually(lambda: not firefox.card() and not firefox.marked("onset"), 20)
    eventually(lambda: "earlier page" in firefox.sidebar("#whose"), 20)
    firefox.run("draw(first)")
    eventually(lambda: firefox.card() and firefox.marked("onset") == MACHINE_SENTENCES[:1], 20)
    eventually(lambda: not firefox.sidebar("#whose"), 20)


def test_a_frames_verdict_is_shown_in_the_page_and_goes_when_the_frame_moves_on(firefox, site):
    firefox.driver.navigate(site.url("same-origin-frame"))
    firefox.driver.switch_to_frame(0)
    firefox.run(f"({SELECT})()")
    firefox.choose_from_menu(firefox.driver.find_element("css selector", "#text p"))
    firefox.driver.switch_to_frame()
    eventually(lambda: "Likely partly machine-written" in firefox.card(), 20)
    firefox.run("frames[0].location = 'thread.html'")
    eventually(lambda: not firefox.card(), 20)


def test_each_post_of_a_thread_gets_its_own_verdict(firefox, site):
    check_page(firefox, site.url("thread"), "h1")
    assert eventually(firefox.posts, 20)[:2] == [
        "No sign of machine text",
        "Likely machine-written",
    ]
    eventually(lambda: "Post 4: reader4" in firefox.sidebar(".posts"), 20)


def test_a_google_document_is_read_through_its_export(firefox, site):
    check_page(firefox, f"{site.origin}{DOCUMENT}/edit", "canvas")
    eventually(lambda: "The whole document was checked" in firefox.sidebar("#status"), 20)
    assert firefox.sidebar(".onset") == MACHINE_SENTENCES[0]


def test_the_card_hides_no_mark_on_a_zoomed_page(firefox, site):
    check_selection(firefox, site.url("column"))
    firefox.run("document.documentElement.style.zoom = 1.5; scrollTo(0, 500)")
    eventually(lambda: firefox.run(f"return ({COVERED})()") == NOTHING_COVERED, 20)


def test_escape_leaves_the_pages_dialog_open(firefox, site):
    check_selection(firefox, site.url("modal"))
    firefox.driver.actions.sequence("key", "keyboard").send_keys("\ue00c").perform()
    eventually(lambda: not firefox.card())
    assert firefox.run("return text.open")


def test_a_selection_that_the_browser_cut_short_says_so(firefox, site):
    firefox.driver.navigate(site.url("cross-origin-frame"))
    firefox.driver.switch_to_frame(0)
    firefox.run(f"text.append({json.dumps(long_text(3500))}); ({SELECT})()")
    firefox.choose_from_menu(firefox.driver.find_element("css selector", "#text p"))
    firefox.driver.switch_to_frame()
    eventually(lambda: "cut this selection short" in firefox.sidebar("#status"), 20)


def test_a_reloaded_extension_leaves_no_second_card(firefox, site):
    check_page(firefox, site.url("thread"), "h1")
    eventually(firefox.posts, 20)
    firefox.install()
    firefox.run("getSelection().selectAllChildren(post1.querySelector('p'))")
    firefox.choose_from_menu(firefox.driver.find_element("css selector", "#post1 p"))
    eventually(lambda: "misses about" in firefox.card() and not firefox.posts(), 20)
    assert firefox.run("return document.querySelectorAll('seamline-card').length") == 1
    assert firefox.marked("onset") == []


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
