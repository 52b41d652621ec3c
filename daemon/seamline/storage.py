"""Writing files so that no reader ever sees half of one, and saying why a write failed."""

import contextlib
import errno
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

_MAKE_ROOM = "Make room there, and try again."
_CAUSES = {
    errno.ENOSPC: f"the disk is full. {_MAKE_ROOM}",
    errno.EDQUOT: f"your share of the disk is used up. {_MAKE_ROOM}",
    errno.EROFS: "the disk is read-only. Make it writable, and try again.",
    errno.EACCES: "permission is denied. Make it writable, and try again.",
}


class CannotWriteError(OSError):
    """Its text is fit for the user: the place, the cause and the remedy."""

    def __str__(self) -> str:
        return f"Seamline cannot write to {self.filename}: {self.strerror}"


@contextlib.contextmanager
def writing(place: Path) -> Iterator[None]:
    """Give the cause if `place` is full or read-only. The system's own error may name no file."""
    try:
        yield
    except CannotWriteError:
        raise
    except OSError as error:
        if error.errno not in _CAUSES:
            raise
        raise CannotWriteError(error.errno, _CAUSES[error.errno], str(place)) from error


@contextlib.contextmanager
def replacing(path: Path, mode: int = 0o644) -> Iterator[Path]:
    """Yield a private temporary file, which takes the place of `path` if all goes well."""
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".part-", suffix=path.suffix)
        os.close(descriptor)
        draft = Path(name)
        try:
            yield draft
            with draft.open("rb+") as file:
                # Or a power cut soon after the rename can leave an empty file.
                os.fsync(file.fileno())
            draft.chmod(mode)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def write_text(path: Path, text: str, mode: int = 0o644) -> None:
    with replacing(path, mode) as draft:
        draft.write_text(text, encoding="utf-8")
