"""Opens a file in the program that the person uses for its kind."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from seamline.errors import SeamlineError


def show(path: Path) -> None:
    if not path.exists():
        raise SeamlineError("bad_file", f"There is no {path} yet.")
    if sys.platform == "win32":
        os.startfile(path)
    elif program := shutil.which("open" if sys.platform == "darwin" else "xdg-open"):
        quiet = subprocess.DEVNULL
        subprocess.Popen(
            [program, path], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
    else:
        raise SeamlineError("bad_file", f"xdg-open is not installed, so open {path} yourself.")
