"""A real screen, mouse and keyboard: Xvfb, a window manager and xdotool."""

import contextlib
import os
import subprocess

from daemons import eventually


class Screen:
    def __init__(self, display):
        self.env = {**os.environ, "DISPLAY": display}

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout.strip()

    def title(self):
        return self.do("getactivewindow", "getwindowname")

    def wait_for(self, words):
        try:
            eventually(lambda: words in self.title())
        except AssertionError:
            raise AssertionError(f"the title is {self.title()!r}, without {words!r}") from None

    def windows(self):
        return set(self.do("search", "--onlyvisible", "--name", "").split())

    def click(self, x, y, button=1):
        self.do("mousemove", x, y, "sleep", 0.2, "click", button)

    def choose_our_menu_item(self, x, y):
        """Right-click in Chromium, which puts an extension's item just above the last one."""
        before = self.windows()
        self.click(x, y, 3)
        eventually(lambda: self.windows() - before)
        self.do("sleep", 0.5, "key", "--delay", 150, "Up", "Up", "Return")


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def open_screen():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    with running(command, stdout=subprocess.PIPE) as server:
        screen = Screen(f":{int(server.stdout.readline())}")
        with running(["openbox"], env=screen.env, stdout=subprocess.DEVNULL):
            eventually(lambda: screen.do("get_num_desktops"))
            yield screen
