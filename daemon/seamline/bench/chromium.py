"""Chromium with the shipped extension, for the benchmark and the tests."""

import shutil
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, Playwright

from seamline.errors import SeamlineError
from seamline.settings import bundled

# Chromium otherwise calls its maker's servers as it starts.
QUIET = (
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)

_CLICK = """async ([url, click]) => {
  const tab = (await chrome.tabs.query({ active: true })).find((tab) => tab.url === url);
  const began = performance.timeOrigin + performance.now();
  chrome.contextMenus.onClicked.dispatch(
    { menuItemId: "check-origin", frameId: 0, pageUrl: url, editable: false, ...click }, tab);
  return [tab.id, began];
}"""


def executable() -> str:
    # Branded Chrome will not load an extension from the command line.
    if found := shutil.which("chromium") or shutil.which("chromium-browser"):
        return found
    raise SeamlineError("missing_extra", "Chromium is not on the PATH.")


class Chromium:
    def __init__(self, playwright: Playwright, user_data_dir: Path, **options: Any) -> None:
        folder = bundled("extension")
        loading = [f"--load-extension={folder}", f"--disable-extensions-except={folder}"]
        self.context = playwright.chromium.launch_persistent_context(
            user_data_dir,
            executable_path=executable(),
            args=[*loading, "--enable-unsafe-extension-debugging", *QUIET],
            **options,
        )
        workers = self.context.service_workers
        self.worker = workers[0] if workers else self.context.wait_for_event("serviceworker")
        self.extension_id = self.worker.url.split("/")[2]
        # It opens by itself, and would otherwise take the focus from a page opened meanwhile.
        pages = self.context.pages
        self.welcome = pages[1] if len(pages) > 1 else self.context.wait_for_event("page")
        assert self.context.browser
        self.devtools = self.context.browser.new_browser_cdp_session()

    def press_toolbar_button(self, page: Page) -> None:
        page.bring_to_front()
        tabs = self.devtools.send("Target.getTargets", {"filter": [{"type": "tab"}]})["targetInfos"]
        target = next(tab["targetId"] for tab in tabs if tab["url"] == page.url)
        self.devtools.send(
            "Extensions.triggerAction", {"id": self.extension_id, "targetId": target}
        )

    def click_menu_item(self, page: Page, **click: Any) -> tuple[int, float]:
        """Return the tab's id, and the time of the click in milliseconds since 1970.

        A headless browser has no menu. This fires the item's event, which grants no access to the
        page, so press the toolbar button on the page first.
        """
        page.bring_to_front()
        tab, began = self.worker.evaluate(_CLICK, [page.url, click])
        return tab, began
