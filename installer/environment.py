"""Makes the Python environment in .venv, and keeps it up to date. Standard library only."""

from __future__ import annotations

import hashlib
import json
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import torch_build

ROOT = Path(__file__).resolve().parents[1]
_FOLDER = ROOT / ".venv"
_OLDEST_PYTHON = (3, 11)
_NEED_TORCH = {"torch", "quantize", "train", "bench", "dart", "test"}


class SetupError(Exception):
    pass


def step(purpose: str, *command: str | Path, remedy: str = "") -> None:
    """Standard input and output are left alone: they belong to the command that was asked for."""
    print(f"{purpose}...", file=sys.stderr, flush=True)
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        raise SetupError(f"{purpose} failed, for the reason above. {remedy}".strip())


def fingerprint(*names: str) -> str:
    contents = b"".join((ROOT / name).read_bytes() for name in names)
    return hashlib.sha256(bytes(ROOT) + contents).hexdigest()


def prepare(extras: set[str]) -> str:
    """Return the environment's Python, with Seamline and `extras` installed in it."""
    if sys.version_info < _OLDEST_PYTHON:
        raise SetupError(
            f"Python 3.11 or later is needed, and this is {platform.python_version()}."
        )
    python = _FOLDER / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    stamp = _FOLDER / "seamline.json"
    if not (python.exists() and stamp.exists()):
        # Without its Python the folder is of no use. With it, it may hold someone's own packages.
        made = not python.exists()
        venv = ["venv", "--clear"] if made else ["venv"]
        remedy = "On Debian and Ubuntu, install python3-venv."
        step("Making an environment", sys.executable, "-m", *venv, _FOLDER, remedy=remedy)
        stamp.write_text(json.dumps({"fingerprint": None, "extras": [], "made": made}))

    installed = json.loads(stamp.read_text())
    gpu = torch_build.gpu()
    for_gpu = {"torch" if gpu == "mps" else "quantize"} if gpu else set()
    extras = extras | set(installed["extras"]) | {"tray"} | for_gpu
    wanted = {
        "fingerprint": fingerprint("pyproject.toml", "constraints.txt"),
        "extras": sorted(extras),
        "made": installed.get("made", False),
        "gpu": gpu,
    }
    if installed != wanted:
        quietly = ("--quiet", "--disable-pip-version-check")
        pip = (python, "-m", "pip", "install", *quietly, "-c", "constraints.txt")
        if extras & _NEED_TORCH and (index := torch_build.index(gpu)):
            # pip takes any build of the right version for the one that was asked for.
            other_build = ["--force-reinstall"] if installed.get("gpu", gpu) != gpu else []
            try:
                step("Installing torch", *pip, *other_build, "--index-url", index, "torch")
            except SetupError as error:
                print(f"{error} {torch_build.fallback(gpu)}", file=sys.stderr)
        step("Installing Seamline", *pip, "-e", f".[{','.join(sorted(extras))}]")
        stamp.write_text(json.dumps(wanted))
    return str(python)


def remove() -> None:
    """Unless it was there before Seamline, and so may hold someone's own packages."""
    stamp = _FOLDER / "seamline.json"
    if stamp.exists() and json.loads(stamp.read_text()).get("made"):
        shutil.rmtree(_FOLDER)
