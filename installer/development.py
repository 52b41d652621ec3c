"""Makes the environment in the clone's .venv, which runs the clone's code as it is edited."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import torch_build
from steps import ROOT, SetupError, point_at_source, python_in, step

_FOLDER = ROOT / ".venv"
_STAMP = _FOLDER / "seamline.json"


def fingerprint(*names: str) -> str:
    contents = b"".join((ROOT / name).read_bytes() for name in names)
    return hashlib.sha256(bytes(ROOT) + contents).hexdigest()


def prepare(extras: set[str]) -> Path:
    """Return the environment's Python, with Seamline and `extras` installed in it."""
    python, pins = python_in(_FOLDER), fingerprint("pyproject.toml", "constraints.txt")
    installed = json.loads(_STAMP.read_text()) if _STAMP.exists() else {}
    if installed.get("fingerprint") != pins or not python.exists():
        installed = _mended(installed)

    gpu = torch_build.gpu()
    extras = extras | set(installed["extras"]) | {"tray"} | torch_build.extras_for(gpu)
    made = installed.get("made", False)
    wanted = {"fingerprint": pins, "extras": sorted(extras), "made": made, "gpu": gpu}
    if installed != wanted:
        quietly = ("--quiet", "--disable-pip-version-check")
        pip = (python, "-m", "pip", "install", *quietly, "-c", "constraints.txt")
        if extras & torch_build.NEEDED_BY:
            torch_build.require_room(_FOLDER)
            # pip takes any build of the right version for the one that was asked for.
            anew = ["--force-reinstall"] if installed.get("gpu", gpu) != gpu else []
            torch_build.install(gpu, lambda *torch: step("Installing torch", *pip, *anew, *torch))
        step("Installing Seamline", *pip, "-e", f".[{','.join(sorted(extras))}]")
        point_at_source(_FOLDER, ROOT)
        _STAMP.write_text(json.dumps(wanted))
    return python


def remove() -> None:
    """Unless it was there before Seamline, and so may hold someone's own packages."""
    if _STAMP.exists() and json.loads(_STAMP.read_text()).get("made"):
        shutil.rmtree(_FOLDER)


def _mended(installed: dict[str, Any]) -> dict[str, Any]:
    """See that the folder has a Python that serves, and return what is then installed in it."""
    python = python_in(_FOLDER)
    serves = python.exists() and not subprocess.call([python, ROOT / "installer/interpreter.py"])
    if serves and installed:
        return installed
    if python.exists() and not (serves or installed.get("made")):
        raise SetupError(f"The Python in {_FOLDER} cannot run Seamline. Move that folder away.")
    venv = ["venv"] if serves else ["venv", "--clear"]
    remedy = "On Debian and Ubuntu, install python3-venv."
    step("Making an environment", sys.executable, "-m", *venv, _FOLDER, remedy=remedy)
    installed = {"fingerprint": None, "extras": [], "made": not serves}
    _STAMP.write_text(json.dumps(installed))
    return installed
