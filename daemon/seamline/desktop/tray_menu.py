"""What the tray's menu says, apart from how it is drawn."""

import textwrap
from dataclasses import dataclass
from typing import Any, Literal

from seamline.backbones.runtimes import Runtime
from seamline.profiles.catalogue import Entry
from seamline.service.pairing_codes import MINUTES

Action = Literal["use", "unload", "install_deep", "autostart", "pair", "log", "quit"]

_HEADLINES = {
    "loading": "Loading the model",
    "ready": "Ready",
    "working": "Checking",
    "idle": "Ready; the model loads at the next check",
    "failed": "Failed",
}


@dataclass(frozen=True)
class Item:
    """With no action it only says something, and with no text it is a line."""

    text: str = ""
    action: Action | None = None
    checked: bool | None = None
    model: str = ""


_DEEP = {
    "missing": [Item("Install the deep check", "install_deep")],
    "installing": [Item("Installing the deep check…")],
    "installed": [],
}


def headline(state: dict[str, Any]) -> str:
    if state["model"] in state["downloads"]:
        return "Downloading; fast answers until then"
    return _HEADLINES[state["status"]]


def items(
    state: dict[str, Any], models: list[Entry], autostart: bool, code: str | None
) -> list[Item]:
    # On some desktops a menu closes when it is drawn anew, so a check leaves it as it is.
    steady = state | {"status": "ready"} if state["status"] == "working" else state
    problem = textwrap.wrap(state["message"] or "", 60, max_lines=5, placeholder="… See the log.")
    device = Runtime(state["device"], state["precision"]) if state["device"] else "none in use"
    pairing = [f"Pairing code: {code}", f"Type it into the extension within {MINUTES} minutes"]
    return [
        *map(Item, [headline(steady), *problem]),
        Item(),
        *(_model(entry, state) for entry in models),
        Item(),
        Item(f"Device: {device}"),
        Item("Unload now", "unload" if state["device"] else None),
        *_DEEP[state["deep"]],
        Item(),
        Item("Start at login", "autostart", autostart),
        Item("Pair a browser", "pair"),
        *map(Item, pairing if code else []),
        Item("Open the log", "log"),
        Item(),
        Item("Quit", "quit"),
    ]


def _model(entry: Entry, state: dict[str, Any]) -> Item:
    name, size = entry["name"], f"{entry['size'] / 1e6:,.0f} MB"
    if entry["problem"]:
        return Item(f"{name} (damaged)", None, entry["active"], name)
    if name in state["downloads"]:
        note = f"{size}, downloading: {int(state['downloads'][name] * 10) * 10}%"
    elif name == state["switching_to"]:
        note = f"{size}, loading"
    else:
        note = size if entry["installed"] else f"{size}, to download"
    return Item(f"{name} ({note})", "use", entry["active"], name)
