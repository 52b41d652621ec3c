"""Small scripts by which a browser or the desktop starts Seamline's own Python."""

import os
import shlex
import sys
from pathlib import Path

from seamline.settings import CARRIED, config_folder
from seamline.storage import write_text

NAMES = ("native-host", "native-host.bat", "seamline", "seamline.pyw")


def native_host() -> Path:
    module = "seamline.service.native_host"
    if sys.platform != "win32":
        return _write("native-host", _shell_script(module, "export {name}={value}"))
    return _write("native-host.bat", _batch_file(module, 'set "{name}={value}"'))


def command(console: bool = False) -> list[str]:
    """What runs `seamline`, by default with no console window. The caller's variables win."""
    if sys.platform != "win32":
        setting = '[ -n "${name}" ] || export {name}={value}'
        return [str(_write("seamline", _shell_script('seamline "$@"', setting)))]
    lines = ["import os, runpy", f"os.environ.update({_variables()!a} | os.environ)"]
    script = _write("seamline.pyw", [*lines, 'runpy.run_module("seamline", run_name="__main__")'])
    python = Path(sys.executable).with_name("python.exe" if console else "pythonw.exe")
    # Without -P the script's folder would be searched, and the script imported as the package.
    return [str(python), "-P", str(script)]


def write_windows_command(path: Path) -> None:
    lines = _batch_file("seamline %*", 'if not defined {name} set "{name}={value}"')
    write_text(path, "\n".join(lines) + "\n", 0o700)


def _batch_file(module: str, setting: str) -> list[str]:
    lines = [setting.format(name=k, value=_for_cmd(v)) for k, v in _variables().items()]
    lines.append(f'"{_for_cmd(sys.executable)}" -P -m {module}')
    # The file is in UTF-8. chcp would swallow the standard input, if it were given that.
    code_page = [] if "".join(lines).isascii() else ["chcp 65001 >nul <nul"]
    return ["@echo off", "setlocal", *code_page, *lines]


def _for_cmd(value: str) -> str:
    """A user's name often has an accent, and a variable holds it in any code page."""
    home = str(Path.home())
    variable = "%USERPROFILE%" if value.startswith(home + os.sep) else ""
    return variable + value.removeprefix(home if variable else "").replace("%", "%%")


def _variables() -> dict[str, str]:
    variables = {name: os.environ[name] for name in CARRIED if os.environ.get(name)}
    if "SEAMLINE_HOME" in variables:
        variables["SEAMLINE_HOME"] = str(config_folder())
    return variables


def _shell_script(module: str, setting: str) -> list[str]:
    lines = [setting.format(name=k, value=shlex.quote(v)) for k, v in _variables().items()]
    return ["#!/bin/sh", *lines, f"exec {shlex.quote(sys.executable)} -P -m {module}"]


def _write(name: str, lines: list[str]) -> Path:
    write_text(path := config_folder() / name, "\n".join(lines) + "\n", 0o700)
    return path
