"""What only Windows needs: its C++ runtime, a shortcut, the list of apps, and late deletion."""

import contextlib
import ctypes
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from seamline import __version__
from seamline.errors import SeamlineError

RUNTIME_REMEDY = (
    "Install it from https://aka.ms/vs/17/release/vc_redist.x64.exe, which may need an "
    "administrator, and try again."
)
_APP_KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Seamline"
# ping is the one way for a script with no console to wait.
_DELETE = """@echo off
set tries=0
:again
ping -n 3 127.0.0.1 >nul
rmdir /s /q "%SEAMLINE_PROGRAM%"
set /a tries+=1
if exist "%SEAMLINE_PROGRAM%" if %tries% lss 60 goto again
del "%SEAMLINE_COMMAND%"
rmdir "%SEAMLINE_DATA%"
del "%~f0"
"""


def missing_runtime() -> str | None:
    """onnxruntime needs these libraries, and neither it nor Python brings them."""
    if sys.platform == "win32":
        for name in ("msvcp140.dll", "msvcp140_1.dll"):
            try:
                ctypes.CDLL(name)
            except OSError:
                return f"Microsoft's Visual C++ runtime is missing ({name})"
    return None


def make_shortcut(path: Path, command: list[str]) -> None:
    import pythoncom
    from win32com.shell import shell

    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        link = pythoncom.CoCreateInstance(
            shell.CLSID_ShellLink, None, pythoncom.CLSCTX_INPROC_SERVER, shell.IID_IShellLink
        )
        link.SetPath(command[0])
        link.SetArguments(subprocess.list2cmdline(command[1:]))
        link.QueryInterface(pythoncom.IID_IPersistFile).Save(str(path), True)
    except pythoncom.com_error as error:
        raise SeamlineError(
            "internal", f"The Start menu's shortcut could not be made: {error}"
        ) from error


def list_among_apps(command: list[str]) -> None:
    """So that Settings offers to uninstall it. `command` runs `seamline` in a console."""
    if sys.platform == "win32":
        import winreg

        values = {
            "DisplayName": "Seamline",
            "DisplayVersion": __version__,
            "UninstallString": subprocess.list2cmdline([*command, "uninstall"]),
        }
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _APP_KEY) as key:
            for name, value in values.items():
                winreg.SetValueEx(key, name, 0, winreg.REG_SZ, value)


def unlist() -> None:
    if sys.platform == "win32":
        import winreg

        with contextlib.suppress(FileNotFoundError):
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, _APP_KEY)


def delete_after_exit(program: Path, command: Path) -> None:
    """Windows deletes no running program, and a batch file that is deleted as it runs fails."""
    if sys.platform == "win32":
        with tempfile.NamedTemporaryFile("w", suffix=".cmd", delete=False) as script:
            script.write(_DELETE)
        paths = {"SCRIPT": script.name, "PROGRAM": program, "COMMAND": command}
        paths["DATA"] = program.parent
        quiet = subprocess.DEVNULL
        subprocess.Popen(
            '"%SEAMLINE_SCRIPT%"',
            shell=True,
            env=os.environ | {f"SEAMLINE_{name}": str(path) for name, path in paths.items()},
            cwd=tempfile.gettempdir(),
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            creationflags=subprocess.CREATE_NO_WINDOW,
        )
