"""The installer's test of a new environment: it imports the daemon, and checks the given file."""

import importlib
import sys
from pathlib import Path

import seamline
from seamline.desktop import windows

if __name__ == "__main__":
    if missing := windows.missing_runtime():
        sys.exit(f"Seamline cannot run, since {missing}. {windows.RUNTIME_REMEDY}")
    importlib.import_module("seamline.service.server")
    seamline.check(Path(sys.argv[1]).read_text("utf-8"), "fast")
