"""Adds the extra `dart` to the environment that Seamline runs in."""

import importlib
import subprocess
import sys
from pathlib import Path

import seamline
from seamline import extras
from seamline.errors import SeamlineError


def install() -> None:
    """What pip says goes to standard error."""
    if extras.installed("dart"):
        return
    prefix = Path(sys.prefix)
    if (prefix / "seamline.json").exists():
        # The installer made this environment, and knows its pins and which build of torch it needs.
        # It installs before it runs a command. With --help, that command cannot lead back here.
        command = [str(prefix.parent / "installer" / "run.py"), "deep", "install", "--help"]
    else:
        # Seamline itself is there already, so pip fetches only what the extra adds.
        command = ["-m", "pip", "install", "--quiet", f"seamline[dart]=={seamline.__version__}"]
    status = subprocess.call(
        [sys.executable, *command], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
    )
    importlib.invalidate_caches()
    if status or not extras.installed("dart"):
        raise SeamlineError(
            "model_unavailable",
            "The deep check could not be installed. It needs the network, and room on the disk. "
            "pip's reason is above, or in the log if the daemon ran it.",
        )
