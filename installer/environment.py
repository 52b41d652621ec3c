"""Makes the Python environment in .venv, and keeps it up to date. Standard library only."""

from __future__ import annotations

import hashlib
import json
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_FOLDER = ROOT / ".venv"
_OLDEST_PYTHON = (3, 11)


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
        venv = ["venv"] if python.exists() else ["venv", "--clear"]
        remedy = "On Debian and Ubuntu, install python3-venv."
        step("Making an environment", sys.executable, "-m", *venv, _FOLDER, remedy=remedy)
        stamp.write_text(json.dumps({"fingerprint": None, "extras": []}))

    installed = json.loads(stamp.read_text())
    extras = extras | set(installed["extras"]) | ({"torch"} if _has_gpu() else set())
    wanted = {
        "fingerprint": fingerprint("pyproject.toml", "constraints.txt"),
        "extras": sorted(extras),
    }
    if installed != wanted:
        package = f".[{','.join(sorted(extras))}]" if extras else "."
        pip = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")
        step("Installing Seamline", python, *pip, "-c", "constraints.txt", "-e", package)
        stamp.write_text(json.dumps(wanted))
    return str(python)


def _has_gpu() -> bool:
    if sys.platform == "darwin" and platform.machine() == "arm64":
        return True
    tool = shutil.which("nvidia-smi")
    return bool(
        tool and subprocess.run([tool, "-L"], capture_output=True).stdout.startswith(b"GPU")
    )
