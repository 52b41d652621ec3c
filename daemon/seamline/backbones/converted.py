"""Files that are made here from a download. Each has its SHA-256 beside it, in NAME.sha256."""

from collections.abc import Callable, Sequence
from pathlib import Path

from seamline import storage
from seamline.backbones.checksums import sha256
from seamline.errors import SeamlineError

_RECORD = ".sha256"


def ensure(paths: Sequence[Path], convert: Callable[[], object]) -> None:
    """Have `convert` write `paths`, unless all of them are as it last left them."""
    if all(map(_is_whole, paths)):
        return
    try:
        with storage.writing(paths[0].parent):
            convert()
            for path in paths:
                storage.write_text(_record(path), f"{sha256(path)}  {path.name}\n")
    except storage.CannotWriteError as error:
        message = f"The model could not be converted for this computer. {error}"
        raise SeamlineError("model_unavailable", message) from error


def damaged(folder: Path) -> list[Path]:
    """One with no record is not counted, since it is made again before any use."""
    recorded = (record.with_suffix("") for record in sorted(folder.rglob(f"*{_RECORD}")))
    return [path for path in recorded if path.exists() and not _is_whole(path)]


def discard_damaged(folder: Path) -> list[Path]:
    for path in (found := damaged(folder)):
        path.unlink(missing_ok=True)
    return found


def _is_whole(path: Path) -> bool:
    try:
        return _record(path).read_bytes()[:64] == sha256(path).encode()
    except OSError:
        return False


def _record(path: Path) -> Path:
    return path.with_name(path.name + _RECORD)
