"""Removes all that Seamline made for this user, and nothing else."""

import contextlib
import shutil
import sys
from pathlib import Path

from seamline import settings
from seamline.backbones import hub
from seamline.desktop import browsers, installation, launchers, scripts, windows
from seamline.profiles import catalogue
from seamline.service import lifecycle

_STATE = ("daemon.json", "daemon.lock", "start.lock", "pairing.lock", "hosts")


def run(keep_settings: bool) -> list[Path]:
    """Return the folders that are left, because they hold something else."""
    lifecycle.stop()
    browsers.unregister()
    launchers.remove()
    config, logs, cache = settings.config_folder(), settings.log_folder(), settings.cache_folder()
    # SEAMLINE_HOME may be a folder of the person's own, so its contents are removed by name.
    made = [config / name for name in (*_STATE, *scripts.NAMES)]
    made += [*logs.glob("daemon.log*"), logs / "start.log", cache / "training", hub.root()]
    if not keep_settings:
        made += [config / "settings.json", config / "pairing.json", *settings.damaged_settings()]
        made += [config / "deep.json", *config.glob("deep-classifier-*.json")]
        made += [path.parent for path in catalogue.added_folder().glob("*/manifest.json")]
    program = installation.folder()
    if sys.platform == "win32":
        windows.delete_after_exit(program, launchers.command_path())
    else:
        made.append(program)
    for path in made:
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
    folders = [catalogue.added_folder(), logs, cache, config]
    for folder in [*folders, program.parent, logs.parent]:
        if folder in folders or folder.name == "seamline":
            with contextlib.suppress(OSError):
                folder.rmdir()
    left = (folder for folder in dict.fromkeys(folders[1:]) if folder.exists())
    return [folder for folder in left if set(folder.iterdir()) - {program}]
