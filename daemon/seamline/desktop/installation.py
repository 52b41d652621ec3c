"""The folder into which the installer puts Seamline, as the installed program sees it."""

import filecmp
import os
import shutil
import sys
from pathlib import Path

import platformdirs

from seamline.settings import bundled
from seamline.storage import replacing


def own_copy() -> Path | None:
    """The installed version that this process runs, unless it runs a clone or pip's package."""
    copy = Path(sys.prefix).parent
    return copy if (copy / "installation.json").exists() else None


def folder() -> Path:
    if copy := own_copy():
        return copy.parent
    if home := os.environ.get("SEAMLINE_HOME"):
        return Path(home).expanduser().absolute() / "program"
    return platformdirs.user_data_path("seamline", appauthor=False) / "program"


def extension_folder() -> Path:
    """A browser remembers this path, so it does not change with the version."""
    return folder() / "extension" if own_copy() else bundled("extension")


def update_extension() -> None:
    """File by file, since Windows will not rename a folder that a browser has open."""
    source, target = bundled("extension"), extension_folder()
    if source == target:
        return
    for old in sorted(target.rglob("*"), reverse=True):
        if not (source / old.relative_to(target)).exists():
            old.rmdir() if old.is_dir() else old.unlink()
    for file in filter(Path.is_file, source.rglob("*")):
        copy = target / file.relative_to(source)
        if not (copy.exists() and filecmp.cmp(file, copy, shallow=False)):
            with replacing(copy) as draft:
                shutil.copyfile(file, draft)
