"""Installs what the tests need besides Python packages."""

from __future__ import annotations

import os
import shutil

from environment import ROOT, SetupError, fingerprint, step

# Debian's package, and the names that its program goes by.
_PROGRAMS = {
    "chromium": ("chromium", "chromium-browser"),
    "firefox-esr": ("firefox-esr", "firefox"),
    "xvfb": ("Xvfb",),
    "xdotool": ("xdotool",),
    "openbox": ("openbox",),
    "git": ("git",),
    "npm": ("npm",),
}


def install_browsers() -> None:
    missing = [name for name, programs in _PROGRAMS.items() if not any(map(shutil.which, programs))]
    if not missing:
        return
    if not shutil.which("apt-get"):
        raise SetupError(f"The tests need these programs on the PATH: {', '.join(missing)}.")
    apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    step("Updating the list of system packages", *apt, "-qq", "update")
    step(f"Installing {', '.join(missing)}", *apt, "-qq", "install", "fonts-dejavu-core", *missing)


def npm() -> str:
    if found := shutil.which("npm"):
        return found
    raise SetupError("The extension's checks need Node.js 20 or later, with npm.")


def install_node_packages() -> None:
    stamp, wanted = ROOT / "node_modules" / ".seamline", fingerprint("package-lock.json")
    if not stamp.exists() or stamp.read_text() != wanted:
        step(
            "Installing the JavaScript tools",
            npm(),
            "ci",
            "--no-audit",
            "--no-fund",
            "--loglevel=error",
        )
        stamp.write_text(wanted)
