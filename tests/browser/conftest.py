import pytest
from playwright.sync_api import sync_playwright

from browser import pages
from browser.tabs import Tab
from seamline.bench.chromium import Chromium
from seamline.desktop import browsers
from seamline.profiles import catalogue, library


@pytest.fixture(scope="session", autouse=True)
def _default_model_downloaded():
    """Until it has arrived, `fast` would answer in its place."""
    library.pull("balanced")


@pytest.fixture(scope="session")
def site():
    with pages.serve() as site:
        yield site


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def user_data_dir(daemon, tmp_path_factory):
    folder = tmp_path_factory.mktemp("chromium")
    browsers.register_user_data_dir(folder)
    return folder


@pytest.fixture(scope="module")
def chromium(playwright, user_data_dir):
    chromium = Chromium(playwright, user_data_dir)
    yield chromium
    chromium.context.close()


@pytest.fixture
def open_tab(chromium, site):
    before, errors = set(chromium.context.pages), []

    def note(error):
        errors.append(error.error)

    chromium.context.on("weberror", note)
    yield lambda name, **options: Tab(chromium, site.url(name), **options)
    chromium.context.remove_listener("weberror", note)
    for page in set(chromium.context.pages) - before:
        page.close()
    catalogue.use("fast")
    assert errors == []
