"""Headless Firefox with the shipped extension, driven through Marionette."""

import contextlib
import json
import shutil
import socket
import subprocess

from marionette_driver.addons import Addons
from marionette_driver.marionette import Marionette

from browser.screen import running
from daemons import eventually
from seamline.settings import bundled

_IN_SIDEBAR = """
const [selector, done] = arguments;
const sidebar = SidebarController.browser.contentDocument;
const manager = sidebar?.getElementById("webext-panels-browser")?.messageManager;
if (!manager) return done("");
manager.addMessageListener("test:text", function heard({ data }) {
  manager.removeMessageListener("test:text", heard);
  done(data);
});
const element = `content.document.querySelector(${JSON.stringify(selector)})`;
const script = `sendAsyncMessage("test:text", ${element}?.textContent ?? "")`;
manager.loadFrameScript("data:," + encodeURIComponent(script), false);
"""


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def run(self, script):
        return self.driver.execute_script(script, sandbox=None)

    def in_chrome(self, script):
        with self.driver.using_context("chrome"):
            return self.driver.execute_script(script)

    def choose_from_menu(self, element, label="Check origin"):
        x, y = 10 - element.rect["width"] / 2, 12 - element.rect["height"] / 2
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(int(x), int(y), origin=element).click(button=2).perform()
        eventually(
            lambda: self.in_chrome(f"""
              const menu = document.getElementById("contentAreaContextMenu");
              const item = menu.state === "open" && menu.querySelector('[label="{label}"]');
              if (item) menu.activateItem(item);
              return Boolean(item);""")
        )

    def install(self):
        Addons(self.driver).install(str(bundled("extension")), temp=True)

    def marked(self, kind):
        return self.run(f"return Array.from(CSS.highlights.get('seamline-{kind}') ?? [], String)")

    def card(self):
        return self.run(
            "return document.querySelector('seamline-card')?.shadowRoot.textContent ?? ''"
        )

    def posts(self):
        return self.run("""
          const badges = document.querySelector("seamline-posts")?.shadowRoot;
          return Array.from(badges?.querySelectorAll("button") ?? [], (b) => b.textContent);""")

    def sidebar(self, selector):
        with self.driver.using_context("chrome"):
            return self.driver.execute_async_script(_IN_SIDEBAR, [selector])


@contextlib.contextmanager
def start(profile):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    preferences = {
        "marionette.port": port,
        "extensions.update.enabled": False,
        "network.captive-portal-service.enabled": False,
        "services.settings.server": "data:,",
        "security.allow_unsafe_subscript_loads": True,
    }
    lines = [f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines))
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    options = ["--headless", "--marionette", "--remote-allow-system-access", "--no-remote"]
    with running([program, *options, "--profile", profile], stdout=subprocess.DEVNULL):
        driver = Marionette("127.0.0.1", port=port)
        driver.raise_for_port(timeout=120)
        driver.start_session()
        firefox = Firefox(driver)
        firefox.install()
        first = driver.current_window_handle
        eventually(lambda: len(driver.window_handles) > 1)
        driver.switch_to_window(first)
        yield firefox
        driver.delete_session()
