"""Looks at each part of an installation, and gives a remedy for each fault."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seamline import extras, settings
from seamline.backbones.runtimes import Runtime
from seamline.desktop import browsers, launchers, windows
from seamline.errors import SeamlineError
from seamline.profiles import catalogue
from seamline.profiles.manifest import Manifest
from seamline.profiles.profile import Profile
from seamline.service import client, lifecycle, pairing

_SET_UP = "Run Seamline's installer again: its install script, or python3 installer/run.py"
_RESTORE = "Download Seamline again and run its installer. In a clone, run: git restore models"


@dataclass(frozen=True)
class Finding:
    part: str
    text: str
    remedy: str | None = None
    fault: bool = False
    """Whether it keeps a check from working. A tray that is missing does not."""


def examine(health: dict[str, Any] | None, deep: bool) -> list[Finding]:
    """`health` is the running daemon's. Only if `deep` are the models' files read and hashed."""
    parts = {
        "system": _system(),
        "daemon": _daemon(health),
        "settings": _settings(),
        "device": _device(health),
        "models": _models(deep),
        "pairing": _pairing(health),
        "browsers": _browsers(),
        "tray": _tray(health),
    }
    found: list[Finding] = []
    for part, findings in parts.items():
        try:
            found.extend(findings)
        except SeamlineError as error:
            # Its message ends in the remedy.
            found.append(Finding(part, error.message, fault=True))
    return found


def _system() -> Iterator[Finding]:
    if missing := windows.missing_runtime():
        yield Finding("system", missing, windows.RUNTIME_REMEDY, fault=True)


def _daemon(health: dict[str, Any] | None) -> Iterator[Finding]:
    if not health:
        yield Finding("daemon", "stopped", "A check in the browser starts it, or: seamline start")
        return
    yield Finding("daemon", f"{health['status']}, on 127.0.0.1:{health['port']}")
    if health["message"]:
        remedy = f"The log may say more: {lifecycle.log_file()}"
        yield Finding("daemon", health["message"], remedy, health["status"] == "failed")


def _settings() -> Iterator[Finding]:
    chosen = settings.Settings.load()
    login = "starts" if launchers.autostart() else "does not start"
    yield Finding("settings", f"the model is {chosen.model}; it {login} at login")
    for path in settings.damaged_settings():
        remedy = "Choose your model again, and then delete that file."
        yield Finding("settings", f"damaged ones were kept aside as {path}", remedy)
    if chosen.model not in catalogue.names():
        yield Finding("settings", "there is no such model", "seamline models use balanced", True)


def _device(health: dict[str, Any] | None) -> Iterator[Finding]:
    asked, precision = settings.device(), settings.precision()
    if health and health["device"]:
        yield Finding("device", str(Runtime(health["device"], health["precision"])))
    else:
        yield Finding("device", f"none in use; the setting is {asked}, in precision {precision}")
    if asked == "auto" and shutil.which("nvidia-smi") and not extras.installed("quantize"):
        use = "without quantization" if extras.installed("torch") else "not at all"
        remedy = f"It needs compute capability 5.0 and a recent driver. {_SET_UP}"
        yield Finding("device", f"an NVIDIA GPU is used {use}", remedy)


def _models(deep: bool) -> Iterator[Finding]:
    for entry in catalogue.entries():
        name = entry["name"]
        pull = f"seamline models pull {name}"
        if problem := entry["problem"] or (deep and _own_damage(name)):
            added = catalogue.named(name).parent == catalogue.added_folder()
            remedy = f"seamline models remove {name}, then add it again" if added else _RESTORE
            yield Finding("models", f"{name}: {problem}", remedy, entry["active"])
        elif deep and (file := _damaged_download(name)):
            yield Finding("models", f"{name}: {file} is damaged", pull, entry["active"])
        elif entry["installed"]:
            yield Finding("models", f"{name}: installed")
        else:
            yield Finding("models", f"{name}: not downloaded", pull if entry["active"] else None)


def _own_damage(name: str) -> str | None:
    try:
        Profile(catalogue.named(name)).verify()
    except SeamlineError as error:
        return error.message
    return None


def _damaged_download(name: str) -> Path | None:
    spec = Manifest.load(catalogue.named(name)).perplexity_model
    return next(iter(spec.damaged()), None) if spec else None


def _pairing(health: dict[str, Any] | None) -> Iterator[Finding]:
    if not pairing.secret_file().exists():
        yield Finding("pairing", "no secret yet; the daemon makes one when it starts")
        return
    pairing.secret()
    if daemon := health and health["answers"] and lifecycle.find():
        client.ask(daemon, {"type": "list_models"})
    yield Finding("pairing", "the daemon proves the secret" if daemon else "the secret is in order")


def _browsers() -> Iterator[Finding]:
    working = browsers.registered()
    if working:
        yield Finding("browsers", f"registered with {', '.join(working)}")
    if missing := [name for name in browsers.manifest_paths() if name not in working]:
        yield Finding("browsers", f"not registered with {', '.join(missing)}", _SET_UP, not working)
    if confined := browsers.confined():
        remedy = "Pair by a code (seamline pair), and have it running: seamline autostart on"
        yield Finding("browsers", f"{', '.join(confined)} cannot start Seamline", remedy)


def _tray(health: dict[str, Any] | None) -> Iterator[Finding]:
    if not health:
        yield Finding("tray", "none while the daemon is stopped")
    else:
        yield Finding("tray", "showing" if health["tray"] else "not showing", health["no_tray"])
