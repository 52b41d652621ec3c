"""Tells browsers where the native messaging host is."""

import json
import os
import shlex
import sys
from pathlib import Path

from seamline.service.pairing import CHROMIUM_ORIGIN, FIREFOX_ID
from seamline.settings import config_folder
from seamline.storage import write_text

HOST = "seamline.host"

# Each browser's folder on Linux and on macOS, and its registry key on Windows.
_CHROMIUM_FAMILY = {
    "Chrome": ("google-chrome", "Google/Chrome", r"Google\Chrome"),
    "Chromium": ("chromium", "Chromium", "Chromium"),
    "Edge": ("microsoft-edge", "Microsoft Edge", r"Microsoft\Edge"),
    "Brave": ("BraveSoftware/Brave-Browser",) * 2 + (r"BraveSoftware\Brave-Browser",),
}
# A browser started from the desktop has none of the shell's variables.
_CARRIED = ("SEAMLINE_HOME", "SEAMLINE_DEVICE", "SEAMLINE_THREADS", "HF_HOME", "HF_HUB_CACHE")


def register() -> list[str]:
    """Register the host with every browser, so that one installed later finds it too."""
    launcher = _write_launcher()
    for name, path in manifest_paths().items():
        _write_manifest(path, launcher, firefox=name == "Firefox")
        if sys.platform == "win32":
            import winreg

            vendor = _CHROMIUM_FAMILY[name][2] if name in _CHROMIUM_FAMILY else "Mozilla"
            key = rf"Software\{vendor}\NativeMessagingHosts\{HOST}"
            winreg.SetValue(winreg.HKEY_CURRENT_USER, key, winreg.REG_SZ, str(path))
    return list(manifest_paths())


def register_user_data_dir(folder: Path) -> None:
    """For a Chromium that is started with --user-data-dir, and looks only there."""
    path = folder / "NativeMessagingHosts" / f"{HOST}.json"
    _write_manifest(path, _write_launcher(), firefox=False)


def manifest_paths() -> dict[str, Path]:
    home = Path.home()
    if sys.platform == "win32":
        folders = {
            name: config_folder() / "hosts" / name for name in [*_CHROMIUM_FAMILY, "Firefox"]
        }
    elif sys.platform == "darwin":
        vendors = {name: places[1] for name, places in _CHROMIUM_FAMILY.items()}
        support = home / "Library" / "Application Support"
        folders = {
            name: support / vendor / "NativeMessagingHosts"
            for name, vendor in {**vendors, "Firefox": "Mozilla"}.items()
        }
    else:
        config = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config")
        folders = {
            name: config / places[0] / "NativeMessagingHosts"
            for name, places in _CHROMIUM_FAMILY.items()
        }
        folders["Firefox"] = home / ".mozilla" / "native-messaging-hosts"
    return {name: folder / f"{HOST}.json" for name, folder in folders.items()}


def _write_manifest(path: Path, launcher: Path, firefox: bool) -> None:
    allowed = (
        {"allowed_extensions": [FIREFOX_ID]}
        if firefox
        else {"allowed_origins": [CHROMIUM_ORIGIN + "/"]}
    )
    about = {"name": HOST, "description": "Pairs the Seamline extension with its daemon"}
    write_text(
        path, json.dumps({**about, "path": str(launcher), "type": "stdio", **allowed}, indent=2)
    )


def _write_launcher() -> Path:
    variables = {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}
    if "SEAMLINE_HOME" in variables:
        variables["SEAMLINE_HOME"] = str(config_folder())
    if sys.platform == "win32":
        path = config_folder() / "native-host.bat"
        lines = ["@echo off", "chcp 65001 >nul", *(f'set "{k}={v}"' for k, v in variables.items())]
        lines = [line.replace("%", "%%") for line in [*lines, f'"{sys.executable}"']]
    else:
        path = config_folder() / "native-host"
        lines = ["#!/bin/sh", *(f"export {k}={shlex.quote(v)}" for k, v in variables.items())]
        lines.append(f"exec {shlex.quote(sys.executable)}")
    write_text(path, "\n".join(lines) + " -P -m seamline.service.native_host\n", 0o700)
    return path
