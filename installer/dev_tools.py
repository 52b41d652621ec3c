"""Installs what the tests need besides Python packages, and starts them."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

from environment import ROOT, SetupError, fingerprint, step

# Debian's package, and the names that its program goes by.
_PROGRAMS = {
    "chromium": ("chromium", "chromium-browser"),
    "firefox-esr": ("firefox-esr", "firefox"),
    "xvfb": ("Xvfb",),
    "xdotool": ("xdotool",),
    "openbox": ("openbox",),
    "trayer": ("trayer",),
    "dbus": ("dbus-daemon",),
    "libglib2.0-bin": ("gio",),
    "desktop-file-utils": ("desktop-file-validate",),
    "git": ("git",),
    "npm": ("npm",),
}
# What the tray's menu needs, and a file of each.
_LIBRARIES = {
    "python3-gi": "python3*/*-packages/gi",
    "gir1.2-gtk-3.0": "*/girepository-1.0/Gtk-3.0.typelib",
    "gir1.2-ayatanaappindicator3-0.1": "*/girepository-1.0/AyatanaAppIndicator3-0.1.typelib",
}


def install_browsers() -> None:
    missing = [name for name, programs in _PROGRAMS.items() if not any(map(shutil.which, programs))]
    if shutil.which("apt-get"):
        missing += [
            name for name, file in _LIBRARIES.items() if not any(Path("/usr/lib").glob(file))
        ]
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


def run_tests(python: str, args: list[str]) -> int:
    """In two processes, each with half of the cores, since many tests wait for a browser."""
    threads = str(max((os.cpu_count() or 1) // 2, 1))
    limits = dict.fromkeys(("SEAMLINE_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), threads)
    command = [python, "-m", "pytest", "-n", "2", "--dist", "loadgroup", *args]
    return subprocess.call(command, cwd=ROOT, env={**limits, **os.environ})
