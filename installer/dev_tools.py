"""Installs what the tests need besides Python packages, and starts them."""

import argparse
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from development import fingerprint
from steps import ROOT, SetupError, step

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
    "curl": ("curl",),
    "unzip": ("unzip",),
}
_PROGRAMS_FOR_WINDOWS = {
    "wine": ("wine",),
    "gcc-mingw-w64-x86-64-win32": ("x86_64-w64-mingw32-gcc",),
    **{name: _PROGRAMS[name] for name in ("xvfb", "xdotool", "openbox", "trayer", "git")},
}
# What the tray's menu needs, and a file of each.
_LIBRARIES = {
    "python3-gi": "python3*/*-packages/gi",
    "gir1.2-gtk-3.0": "*/girepository-1.0/Gtk-3.0.typelib",
    "gir1.2-ayatanaappindicator3-0.1": "*/girepository-1.0/AyatanaAppIndicator3-0.1.typelib",
}


def chosen_marker(args: list[str]) -> str:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("-m", default="")
    return str(parser.parse_known_args(args)[0].m)


def install_programs(marker: str) -> None:
    needed = _PROGRAMS_FOR_WINDOWS if marker == "windows" else _PROGRAMS
    missing = [name for name, programs in needed.items() if not any(map(shutil.which, programs))]
    if shutil.which("apt-get") and marker != "windows":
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


def _npm() -> str:
    if found := shutil.which("npm"):
        return found
    raise SetupError("The extension's checks need Node.js 20 or later, with npm.")


def install_node_packages() -> None:
    stamp, wanted = ROOT / "node_modules" / ".seamline", fingerprint("package-lock.json")
    if not stamp.exists() or stamp.read_text() != wanted:
        step(
            "Installing the JavaScript tools",
            _npm(),
            "ci",
            "--no-audit",
            "--no-fund",
            "--loglevel=error",
        )
        stamp.write_text(wanted)


def run_tests(python: Path, args: list[str]) -> int:
    """In two processes, each with half of the cores, since many tests wait for a browser."""
    threads = str(max((os.cpu_count() or 1) // 2, 1))
    limits = dict.fromkeys(("SEAMLINE_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), threads)
    command = [str(python), "-m", "pytest", "-n", "2", "--dist", "loadgroup", *args]
    return subprocess.call(command, cwd=ROOT, env={**limits, **os.environ})


def python_with_torch() -> Path | None:
    """A machine with a GPU often has its own torch, and no way to a package index."""
    return Path(sys.executable) if find_spec("torch") and find_spec("pytest") else None


def run_gpu_tests(python: Path, args: list[str]) -> int:
    """Alone, since they are timed, and without the other tests' fixtures and what those import."""
    path = os.pathsep.join(filter(None, [str(ROOT / "daemon"), os.environ.get("PYTHONPATH")]))
    command = [str(python), "-m", "pytest", "--confcutdir=tests/gpu", "tests/gpu", *args]
    return subprocess.call(command, cwd=ROOT, env={**os.environ, "PYTHONPATH": path})


def run_linters(python: Path) -> int:
    install_node_packages()
    tools = ("ruff check", "ruff format --check", "mypy")
    linters = [[str(python), "-m", *tool.split()] for tool in tools]
    linters.append([_npm(), "run", "--silent", "lint"])
    return int(max(subprocess.call(linter, cwd=ROOT) != 0 for linter in linters))
