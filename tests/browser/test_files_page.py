"""The page that checks a whole class, in Chromium and in Firefox."""

import zipfile

import pytest
from playwright.sync_api import expect

from browser import firefox as firefox_driver
from browser.tabs import violations
from daemons import eventually
from essays import ASSIGNMENT, csv_rows, write_class, zip_class
from samples import HUMAN, MACHINE, MACHINE_SENTENCES, long_text
from seamline.desktop import browsers

pytestmark = pytest.mark.browser

_DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def opened(chromium):
    page = chromium.context.new_page()
    page.goto(f"chrome-extension://{chromium.extension_id}/files/files.html")
    return page


@pytest.fixture
def page(opened):
    """One page serves all the tests, as it would for one class after another."""
    errors = []
    opened.on("pageerror", errors.append)
    yield opened
    opened.keyboard.press("Escape")
    opened.get_by_role("button", name="Start over").click()
    expect(opened.locator("#results")).to_be_hidden()
    opened.evaluate(
        "for (const box of document.querySelectorAll('textarea, input')) box.value = ''"
    )
    assert errors == []


def done(page, tally):
    expect(page.locator("#status")).to_have_text(f"Done. {tally}")


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    return started.value


def test_a_zip_gives_a_row_for_each_file_and_the_reports_of_the_command(page, cli, tmp_path):
    page.set_input_files("#files", path := zip_class(tmp_path))
    done(page, "1 of 6 flagged; 1 not checked.")
    first, second, *_ = page.locator("#rows tr").all_inner_texts()
    assert first.startswith("eve.docx")
    assert second.startswith("<b>fay.doc")
    assert "save it as .docx" in second
    expect(page.locator("#notes")).to_contain_text("If people wrote all 5 of the texts")
    assert violations(page) == []

    cli("check", path, "--report", tmp_path / "all.html")
    whole = download(page, "Save one report of all").path()
    assert whole.read_bytes() == (tmp_path / "all.html").read_bytes()
    assert len(csv_rows(download(page, "Save the table").path().read_text("utf-8"))) == 6
    with zipfile.ZipFile(download(page, "Save each person's report").path()) as archive:
        own = archive.read("eve.docx - report.html")

    page.get_by_role("button", name="eve.docx").press("Enter")
    report = page.frame_locator("#report")
    expect(report.locator("mark")).to_have_text(MACHINE_SENTENCES)
    report.get_by_role("link").click()
    saved = download(page, "Save this report")
    assert (saved.suggested_filename, saved.path().read_bytes()) == ("eve.docx - report.html", own)
    for key, name in (("ArrowRight", "<b>fay.doc"), ("ArrowLeft", "eve.docx")):
        page.keyboard.press(key)
        expect(report.get_by_role("heading", name=name)).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="eve.docx")).to_be_focused()


def test_what_a_folders_essays_share_is_shown_and_can_be_put_back(page, tmp_path):
    page.set_input_files("#folder", write_class(tmp_path / "Period 3"))
    done(page, "1 of 5 flagged.")
    expect(page.locator("#shared summary")).to_contain_text(f"in 5 texts: {ASSIGNMENT[:50]}")
    page.get_by_role("button", name="Put it back").click()
    done(page, "5 of 5 flagged.")
    (tmp_path / "task.txt").write_text(ASSIGNMENT)
    page.set_input_files("#assignment-file", tmp_path / "task.txt")
    done(page, "1 of 5 flagged.")
    expect(page.locator("#assignment")).to_have_value(ASSIGNMENT)
    expect(page.locator("#rows button").first).to_have_text("eve.docx")


def test_a_dropped_table_asks_for_its_column(page):
    page.evaluate(_DROP, {"a.csv": f'who,first,second\nann,"{MACHINE}","{MACHINE}"\nbo,Good,Bad'})
    expect(page.locator("#rows")).to_contain_text("Its columns are: who, first, second.")
    page.get_by_label("Column to check").fill("second")
    page.keyboard.press("Enter")
    done(page, "1 of 2 flagged; 1 with too little English prose to judge.")
    expect(page.locator("#rows th").first).to_have_text("a.csv: Row 1ann")


def test_rows_fill_in_as_they_finish_and_a_cancel_keeps_them(page):
    page.evaluate(_DROP, {"a.txt": HUMAN, "b.txt": long_text(60_000)})
    expect(page.locator("#rows")).to_contain_text("No sign of machine text")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#status")).to_have_text("Stopped. 0 of 2 flagged; 1 not checked.")
    rows = csv_rows(download(page, "Save the table").path().read_text("utf-8"))
    assert [row["verdict"] for row in rows] == ["human", "error"]


def test_firefox_checks_a_zip_and_turns_its_reports_by_keyboard(daemon, tmp_path, monkeypatch):
    for name in ("user", "profile"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    browsers.register()
    with firefox_driver.start(tmp_path / "profile") as firefox:
        driver = firefox.driver
        driver.navigate(
            firefox.in_chrome("""return WebExtensionPolicy.getActiveExtensions()
              .find((policy) => policy.name === "Seamline").getURL("files/files.html")""")
        )
        # Marionette will not fill a hidden input.
        firefox.run("document.getElementById('files').hidden = false")
        driver.find_element("id", "files").send_keys(str(zip_class(tmp_path)))
        status = driver.find_element("id", "status")
        eventually(lambda: status.text == "Done. 1 of 6 flagged; 1 not checked.")
        driver.find_element("css selector", "#rows button").click()
        title = "return document.getElementById('report').contentDocument.title"
        eventually(lambda: firefox.run(title).endswith("eve.docx"))
        eventually(lambda: firefox.run("return document.activeElement.id") == "report")
        driver.actions.sequence("key", "keyboard").send_keys("\ue014").perform()
        eventually(lambda: firefox.run(title).endswith("fay.doc"))
