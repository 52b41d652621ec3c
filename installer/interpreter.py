"""Which Pythons can run Seamline, and the way to another. It must itself run in Python 3.7."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

OLDEST = (3, 11)
# The arguments travel in a variable, since cmd.exe would take a file's name for commands.
_HANDED_OVER = "SEAMLINE_ARGUMENTS"


def newest(platform: str) -> tuple[int, int]:
    """The last version for which the lock's onnxruntime has a wheel."""
    return (3, 13) if platform == "darwin" else (3, 14)


def serves() -> bool:
    if sys.platform == "win32" and (
        # The Store's Python writes AppData and the registry to copies that no browser sees.
        "windowsapps" in sys.base_prefix.lower() or sysconfig.get_platform() != "win-amd64"
    ):
        return False
    return (
        OLDEST <= sys.version_info[:2] <= newest(sys.platform)
        and sys.implementation.name == "cpython"
        and not sysconfig.get_config_var("Py_GIL_DISABLED")
    )


def hand_over(args: list[str]) -> int:
    """Have the script for this system run `args`, in a Python that uv brings."""
    if _HANDED_OVER in os.environ:
        sys.exit(f"seamline: uv chose {sys.executable}, which cannot run Seamline.")
    root = Path(__file__).resolve().parents[1]
    variables = {**os.environ, _HANDED_OVER: json.dumps(args)}
    if sys.platform == "win32":
        variables["SEAMLINE_SCRIPT"] = str(root / "install-windows.cmd")
        return subprocess.call('"%SEAMLINE_SCRIPT%"', shell=True, env=variables)
    return subprocess.call(["sh", str(root / "installer" / "with-uv.sh")], env=variables)


def arguments() -> list[str]:
    handed = os.environ.pop(_HANDED_OVER, None)
    return json.loads(handed) if handed else sys.argv[1:]


if __name__ == "__main__":
    sys.exit(not serves())
