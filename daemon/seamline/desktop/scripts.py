"""Small scripts by which a browser or the desktop starts Seamline's own Python."""

import os
import shlex
import sys
from pathlib import Path

from seamline.settings import config_folder
from seamline.storage import write_text

# A program started from the desktop has none of the shell's variables.
_CARRIED = (
    "SEAMLINE_HOME",
    "SEAMLINE_DEVICE",
    "SEAMLINE_PRECISION",
    "SEAMLINE_THREADS",
    "HF_HOME",
    "HF_HUB_CACHE",
)
NAMES = ("native-host", "native-host.bat", "seamline", "seamline.pyw")


def native_host() -> Path:
    module = "seamline.service.native_host"
    if sys.platform != "win32":
        return _shell_script("native-host", module)
    lines = ["@echo off", "chcp 65001 >nul", *(f'set "{k}={v}"' for k, v in _variables().items())]
    lines.append(f'"{sys.executable}" -P -m {module}')
    return _write("native-host.bat", [line.replace("%", "%%") for line in lines])


def command() -> list[str]:
    """What runs `seamline`, with no console window."""
    if sys.platform != "win32":
        return [str(_shell_script("seamline", 'seamline "$@"'))]
    lines = ["import os, runpy", f"os.environ.update({_variables()!a})"]
    script = _write("seamline.pyw", [*lines, 'runpy.run_module("seamline", run_name="__main__")'])
    # Without -P the script's folder would be searched, and the script imported as the package.
    return [str(Path(sys.executable).with_name("pythonw.exe")), "-P", str(script)]


def _variables() -> dict[str, str]:
    variables = {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}
    if "SEAMLINE_HOME" in variables:
        variables["SEAMLINE_HOME"] = str(config_folder())
    return variables


def _shell_script(name: str, module: str) -> Path:
    lines = ["#!/bin/sh", *(f"export {k}={shlex.quote(v)}" for k, v in _variables().items())]
    return _write(name, [*lines, f"exec {shlex.quote(sys.executable)} -P -m {module}"])


def _write(name: str, lines: list[str]) -> Path:
    write_text(path := config_folder() / name, "\n".join(lines) + "\n", 0o700)
    return path
