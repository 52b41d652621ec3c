"""What the installer's parts share. Like all of them, it needs the standard library only."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


class SetupError(Exception):
    pass


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def step(
    purpose: str, *command: str | Path, remedy: str = "", variables: Mapping[str, str] = os.environ
) -> None:
    """Standard input and output are left alone: they belong to the command that was asked for."""
    say(f"{purpose}...")
    quiet = subprocess.DEVNULL
    if subprocess.call(command, cwd=ROOT, env=variables, stdin=quiet, stdout=sys.stderr):
        raise SetupError(f"{purpose} failed, for the reason above. {remedy}".strip())


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def point_at_source(environment: Path, source: Path) -> None:
    """Make the package in the folder `source` importable in `environment`."""
    (packages,) = environment.glob(
        "Lib/site-packages" if sys.platform == "win32" else "lib/python*/site-packages"
    )
    folder = str(source / "daemon")
    # Python 3.11 and 3.12 read this file in the system's code page, so it must be ASCII.
    line = folder if folder.isascii() else f"import sys; sys.path.append({folder!a})"
    file = next(packages.glob("*seamline.pth"), packages / "seamline.pth")
    file.write_text(f"{line}\n", encoding="ascii")
