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
COVERED = """() => {
  const card = document.querySelector("seamline-card").shadowRoot.querySelector("section");
  const { left, right, top, bottom } = card.getBoundingClientRect();
  const marks = ["onset", "machine"].flatMap((kind) => [...CSS.highlights.get(`seamline-${kind}`)]);
  const lines = marks.flatMap((range) => [...range.getClientRects()]);
  return {
    lines: lines.filter((line) =>
      line.left < right && line.right > left && line.top < bottom && line.bottom > top).length,
    outside: left < 0 || top < 0 || right > innerWidth || bottom > innerHeight,
  };
}"""
NOTHING_COVERED = {"lines": 0, "outside": False}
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
        self.page.goto(f"{url}{'&' if '?' in url else '?'}{next(_numbers)}")
        self.card = self.page.locator("seamline-card section")
        if granted:
            chromium.press_toolbar_button(self.page)
        self.id = chromium.worker.evaluate(_ACTIVE_TAB)

    def click(self, **click):
        self.chromium.click_menu_item(self.page, **click)
        return self

    def select(self, first, last=None):
        self.page.evaluate(
            """(selectors) => {
              const [first, last] = selectors.map((each) => document.querySelector(each));
              getSelection().setBaseAndExtent(first, 0, last, last.childNodes.length);
            }""",
            [first, last or first],
        )
        return self

    def start(self):
        self.page.evaluate(SELECT)
        return self.click()

    def check_page(self):
        """As the panel's button does. The menu item would open a window, for lack of a click."""
        message = {"type": "check_page", "tabId": self.id}
        self.chromium.welcome.evaluate("(message) => chrome.runtime.sendMessage(message)", message)
        return self

    def record(self):
        """The tab's check once it has ended, or else `{"problem": ...}`."""
        return self.chromium.worker.evaluate(
            """async (keys) => {
              for (let tries = 0; tries < 4000; tries++) {
                const stored = await chrome.storage.session.get(keys);
                const [check, attempt] = keys.map((key) => stored[key]);
                if (!attempt?.progress && (attempt || check)) return attempt ?? check;
                await new Promise((resolve) => setTimeout(resolve, 20));
              }
              throw new Error("The check never ended.");
            }""",
            [f"check:{self.id}", f"attempt:{self.id}"],
        )

    def marked(self, kind, frame=None):
        return (frame or self.page).evaluate(_MARKED, kind)

    def panel(self):
        """The panel's page, held to this tab. Playwright cannot reach into a real side panel."""
        page = self.chromium.context.new_page()
        page.set_viewport_size({"width": 400, "height": 900})
        page.goto(f"chrome-extension://{self.chromium.extension_id}/panel/panel.html?tab={self.id}")
        page.locator("#empty, #attempt, #check").locator("visible=true").first.wait_for()
        return page


def paste(panel, text):
    box = panel.get_by_label("Text to check")
    if not box.is_visible():
        panel.get_by_role("button", name="Paste text").click()
    box.focus()
    panel.keyboard.insert_text(text)
    panel.get_by_role("button", name="Check this text").click()


def sentences(record):
    return [squeezed(record["text"][s["start"] : s["end"]]) for s in record["result"]["sentences"]]


def reported_onset(record):
    return sentences(record)[record["result"]["onset"]["sentence"]]
