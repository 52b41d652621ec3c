"""Seamline's entry among the applications, its command, and its start at login."""

import contextlib
import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from seamline.desktop import installation, scripts, windows
from seamline.errors import SeamlineError
from seamline.settings import config_folder
from seamline.storage import write_text

_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
_LABEL = "seamline.daemon"


def launcher_path() -> Path:
    if sys.platform == "win32":
        roaming = Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
        return roaming / "Microsoft/Windows/Start Menu/Programs/Seamline.lnk"
    if sys.platform == "darwin":
        return Path.home() / "Applications/Seamline.app"
    return xdg("DATA", ".local/share") / "applications/seamline.desktop"


def install() -> None:
    command, path = [*scripts.command(), "start"], launcher_path()
    if sys.platform == "win32":
        windows.make_shortcut(path, command)
        windows.list_among_apps(scripts.command(console=True))
        scripts.write_windows_command(command_path())
        return
    if sys.platform == "darwin":
        about = {
            "CFBundleExecutable": "seamline",
            "CFBundleIdentifier": "seamline.launcher",
            "CFBundleName": "Seamline",
            "CFBundlePackageType": "APPL",
            # Without this, macOS asks for Rosetta to run an app that is only a script.
            "LSArchitecturePriority": ["arm64", "x86_64"],
            "LSUIElement": True,
        }
        write_text(path / "Contents/Info.plist", plistlib.dumps(about).decode())
        script = f"#!/bin/sh\nexec {shlex.join(command)}\n"
        write_text(path / "Contents/MacOS/seamline", script, 0o755)
    else:
        write_text(path, _desktop_entry(command))
    # Someone else's `seamline` is left alone.
    with contextlib.suppress(FileExistsError):
        command_path().parent.mkdir(parents=True, exist_ok=True)
        command_path().symlink_to(command[0])


def remove() -> None:
    """On Windows the command's batch file may be running, and is left for the caller."""
    set_autostart(False)
    windows.unlist()
    if (path := launcher_path()).is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
    if command_path().is_symlink() and command_path().readlink().parent == config_folder():
        command_path().unlink()


def autostart() -> bool:
    if sys.platform != "win32":
        return _autostart_path().exists()
    import winreg

    with (
        contextlib.suppress(FileNotFoundError),
        winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key,
    ):
        return bool(winreg.QueryValueEx(key, "Seamline")[0])
    return False


def set_autostart(on: bool) -> None:
    if sys.platform == "win32":
        import winreg

        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            if on:
                winreg.SetValueEx(key, "Seamline", 0, winreg.REG_SZ, _run_value())
            elif autostart():
                winreg.DeleteValue(key, "Seamline")
    elif not on:
        _autostart_path().unlink(missing_ok=True)
    else:
        # In the foreground, since launchd and systemd end what a job leaves behind.
        command = [*scripts.command(), "serve", "--tray", "--quiet"]
        agent = {"Label": _LABEL, "ProgramArguments": command, "RunAtLoad": True}
        agent |= {"ProcessType": "Interactive", "LimitLoadToSessionType": "Aqua"}
        text = (
            plistlib.dumps(agent).decode() if sys.platform == "darwin" else _desktop_entry(command)
        )
        write_text(_autostart_path(), text)


def xdg(kind: str, usual: str) -> Path:
    return Path(os.environ.get(f"XDG_{kind}_HOME") or Path.home() / usual)


def command_path() -> Path:
    if sys.platform == "win32":
        # The one folder of the user's own that Windows puts on the PATH.
        local = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local")
        return local / "Microsoft/WindowsApps/seamline.cmd"
    return Path.home() / ".local/bin/seamline"


def _autostart_path() -> Path:
    if sys.platform == "darwin":
        return Path.home() / f"Library/LaunchAgents/{_LABEL}.plist"
    return xdg("CONFIG", ".config") / "autostart/seamline.desktop"


def _run_value() -> str:
    if len(line := subprocess.list2cmdline([*scripts.command(), "start"])) > 260:
        raise SeamlineError(
            "bad_settings",
            "Windows starts no command of over 260 characters at login. Choose a shorter "
            "SEAMLINE_HOME.",
        )
    return line


def _desktop_entry(command: list[str]) -> str:
    def quoted(word: str) -> str:
        # The specification escapes twice: for the argument, and then for the line.
        escaped = re.sub(r'(["`$\\])', r"\\\1", word).replace("\\", "\\\\").replace("%", "%%")
        return word if re.fullmatch(r"[\w/.-]+", word) else f'"{escaped}"'

    icon = installation.extension_folder() / "icons/128.png"
    return (
        "[Desktop Entry]\nType=Application\nName=Seamline\n"
        "Comment=Find where machine-written text begins\n"
        f"Exec={' '.join(map(quoted, command))}\nIcon={icon}\n"
        "Terminal=false\nCategories=Utility;\n"
    )
