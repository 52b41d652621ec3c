"""Installs, upgrades and mends the user's installation.

Each version is built in a numbered folder of its own, and the one before is deleted only once the
new one has answered a check and started its daemon. So a failure leaves the old one working.
"""

import contextlib
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import torch_build
import uv_tool
from installed_copy import Copy
from steps import SetupError, say


def current() -> Copy | None:
    return next((copy for copy in _copies() if copy.is_finished()), None)


def set_up(args: list[str]) -> int:
    """Bring the installation up to date, and run `seamline setup ARGS` in it."""
    with _sole_installer():
        old, before, gpu = current(), _registered_python(), torch_build.gpu()
        if old and old.is_up_to_date(gpu) and _works(old):
            new = old
        else:
            extras = set(old.about()["extras"]) if old else _extras_in_a_clone(before)
            new = _build(extras, gpu)
        if status := _seamline_setup(new.python, args):
            if before and not before.parent.samefile(new.python.parent):
                say("The version that was installed before is kept.")
                _seamline_setup(before, [], stdout=subprocess.DEVNULL)
                new.delete()
            return status
        for copy in _copies():
            if copy != new:
                copy.delete()
        return 0


def _copies() -> list[Copy]:
    """The newest first."""
    folders = (path for path in uv_tool.program_folder().glob("*") if path.name.isdecimal())
    return [Copy(path) for path in sorted(folders, key=lambda path: -int(path.name))]


def _works(copy: Copy) -> bool:
    try:
        copy.try_out()
    except (SetupError, OSError):
        say("The installation is damaged, and is made anew.")
        return False
    return True


def _build(extras: set[str], gpu: str | None) -> Copy:
    for unfinished in _copies():
        if not unfinished.is_finished():
            unfinished.delete()
    number = max((int(copy.folder.name) for copy in _copies()), default=0) + 1
    copy = Copy(uv_tool.program_folder() / str(number))
    try:
        copy.build(extras, gpu)
    except BaseException:
        copy.delete()
        raise
    return copy


def _seamline_setup(python: Path, args: list[str], stdout: int | None = None) -> int:
    return subprocess.call([python, "-P", "-m", "seamline", "setup", *args], stdout=stdout)


def _registered_python() -> Path | None:
    """The one that browsers start, as the last line of the native host's script names it."""
    config = uv_tool.program_folder().parent
    if sys.platform == "linux" and not os.environ.get("SEAMLINE_HOME"):
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "seamline"
    script = config / ("native-host.bat" if sys.platform == "win32" else "native-host")
    with contextlib.suppress(OSError, ValueError, IndexError):
        line = script.read_text("utf-8").splitlines()[-1]
        if sys.platform == "win32":
            python = Path(os.path.expandvars(line.split('"')[1]))
        else:
            python = Path(shlex.split(line)[1])
        return python if python.exists() else None
    return None


def _extras_in_a_clone(python: Path | None) -> set[str]:
    """Version 0.1.0 ran from its clone's .venv, where the user may have added the deep check."""
    if not python or not (stamp := python.parents[1] / "seamline.json").exists():
        return set()
    return {"dart"} & set(json.loads(stamp.read_bytes())["extras"])


@contextlib.contextmanager
def _sole_installer() -> Iterator[None]:
    (folder := uv_tool.program_folder()).mkdir(parents=True, exist_ok=True)
    with (folder / "install.lock").open("a") as file:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise SetupError("The installer is running already. Let it finish.") from None
        yield
