"""A tab in headless Chromium, and what a person would see in it."""

import itertools

from playwright.sync_api import expect

from samples import ROOT

expect.set_options(timeout=60_000)

SELECT = """() => {
  const text = document.getElementById("text") ?? host.shadowRoot.getElementById("text");
  window.focus();
  getSelection().setBaseAndExtent(text, 0, text, text.childNodes.length);
}"""
_MARKED = "(kind) => [...(CSS.highlights.get(`seamline-${kind}`) ?? [])].map(String)"
_ACTIVE_TAB = "chrome.tabs.query({active: true, lastFocusedWindow: true}).then(([tab]) => tab.id)"
_numbers = itertools.count()


def squeezed(text):
    return " ".join(text.split())


def violations(page, within=None):
    page.evaluate((ROOT / "node_modules" / "axe-core" / "axe.min.js").read_text())
    found = page.evaluate("(within) => axe.run(within ?? document)", within)["violations"]
    return [(each["id"], [node["html"][:200] for node in each["nodes"]]) for each in found]


class Tab:
    def __init__(self, chromium, url, granted=True):
        self.chromium, self.page = chromium, chromium.context.new_page()
        self.page.goto(f"{url}?{next(_numbers)}")
        self.card = self.page.locator("seamline-card section")
        if granted:
            chromium.press_toolbar_button(self.page)
        self.id = chromium.worker.evaluate(_ACTIVE_TAB)

    def click(self, **click):
        self.chromium.click_menu_item(self.page, **click)
        return self

    def start(self):
        self.page.evaluate(SELECT)
        return self.click()

    def record(self):
        """The tab's check, as the panel reads it, once it has ended."""
        return self.chromium.worker.evaluate(
            """async (key) => {
              for (let tries = 0; tries < 2400; tries++) {
                const check = (await chrome.storage.session.get(key))[key];
                if (check?.result || check?.problem) return check;
                await new Promise((resolve) => setTimeout(resolve, 50));
              }
              throw new Error("The check never ended.");
            }""",
            f"check:{self.id}",
        )

    def marked(self, kind, frame=None):
        return (frame or self.page).evaluate(_MARKED, kind)

    def panel(self):
        """The panel's page, held to this tab. Playwright cannot reach into a real side panel."""
        page = self.chromium.context.new_page()
        page.set_viewport_size({"width": 400, "height": 900})
        page.goto(f"chrome-extension://{self.chromium.extension_id}/panel/panel.html?tab={self.id}")
        return page


def sentences(record):
    """The extension counts UTF-16 units."""
    units = record["text"].encode("utf-16-le")
    return [
        squeezed(units[2 * sentence["start"] : 2 * sentence["end"]].decode("utf-16-le"))
        for sentence in record["result"]["sentences"]
    ]


def reported_onset(record):
    return sentences(record)[record["result"]["onset"]["sentence"]]
