"""Adds the extra `dart` to the environment that Seamline runs in."""

import importlib
import subprocess
import sys

import seamline
from seamline import extras
from seamline.errors import SeamlineError


def install() -> None:
    """What the installer or pip says goes to standard error."""
    if extras.installed("dart"):
        return
    if installer := extras.installer():
        command = [str(installer), "add", "dart"]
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
            "The deep check could not be installed. It needs the network and room on the disk, "
            "and does not run on Intel Macs. The reason is above, or in the daemon's log.",
        )
