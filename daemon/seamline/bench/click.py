"""Times what the browser and the daemon add to a check, from the click to the drawn result."""

import html
from collections.abc import Sequence

from playwright.sync_api import Page, sync_playwright

from seamline.bench.chromium import Chromium
from seamline.bench.own_daemon import own_home
from seamline.desktop import browsers
from seamline.progress import track

# Notes how long each check spends between leaving the extension and coming back.
_TIME_THE_SOCKET = """() => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    const sent = performance.now();
    const handle = (this.handle ??= this.onmessage);
    if (data.startsWith('{"type":"check"')) this.onmessage = (event) => {
      if (event.data.startsWith('{"type": "result"')) self.away = performance.now() - sent;
      handle(event);
    };
    send.call(this, data);
  };
}"""
# The card's result comes after the marks, so its arrival bounds theirs.
_SELECT_AND_WATCH = """() => {
  getSelection().selectAllChildren(document.querySelector("p"));
  window.shown = new Promise((resolve) => {
    const look = () => {
      const root = document.querySelector("seamline-card")?.shadowRoot;
      if (!root) return;
      observer.observe(root, { childList: true, subtree: true });
      if (root.querySelector("h2") && !root.querySelector("progress"))
        resolve(performance.timeOrigin + performance.now());
    };
    const observer = new MutationObserver(look);
    observer.observe(document.documentElement, { childList: true });
  });
}"""


def overheads(texts: Sequence[str]) -> list[float]:
    """Seconds for each text, each on a page that the extension has not seen before."""
    with own_home() as home, sync_playwright() as playwright:
        browsers.register_user_data_dir(home / "chromium")
        chromium = Chromium(playwright, home / "chromium")
        chromium.worker.evaluate(_TIME_THE_SOCKET)
        page = chromium.context.new_page()
        _open(page, "")
        chromium.press_toolbar_button(page)
        chromium.worker.evaluate("chrome.sidePanel.setOptions({ enabled: false })")

        def time(text: str) -> tuple[float, float]:
            _open(page, text)
            page.evaluate(_SELECT_AND_WATCH)
            # A person takes at least this long to reach the menu item.
            page.wait_for_timeout(500)
            _, began = chromium.click_menu_item(page)
            return page.evaluate("window.shown") - began, chromium.worker.evaluate("self.away")

        time(texts[0])
        # Two words take no checking, so their time away is that of the socket, queue and pipes.
        passage = min(time("Two words.")[1] for _ in range(3))
        timings = [time(text) for text in track(texts[1:], "Chromium")]
        chromium.context.close()
    return [(whole - away + passage) / 1000 for whole, away in timings]


def _open(page: Page, text: str) -> None:
    body = f"<!doctype html><meta charset=utf-8><p style='width: 40em'>{html.escape(text)}</p>"
    page.route("**/*", lambda route: route.fulfill(content_type="text/html", body=body), times=1)
    page.goto("http://localhost/bench")
