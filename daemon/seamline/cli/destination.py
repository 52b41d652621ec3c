"""A file that `check` writes. What was there stays until there is a whole result to replace it."""

import contextlib
import itertools
import os
import re
import shutil
from pathlib import Path

from seamline.errors import SeamlineError


class Destination:
    """It is written as a draft beside its place, which shows at once that it can be."""

    def __init__(self, name: str) -> None:
        self.name, self.path = name, Path(os.path.realpath(name))
        self._whole_bytes = 0
        try:
            if self.path.exists():
                if not self.path.is_file():
                    raise SeamlineError("bad_file", f"{name} cannot be written: it is not a file.")
                # Windows refuses this while a spreadsheet has the file open.
                self.path.open("r+b").close()
            self.draft = self._new_draft()
        except OSError as error:
            raise self._failure(error) from error

    def _new_draft(self) -> Path:
        """An earlier run's draft may hold its only results."""
        for count in itertools.count(1):
            draft = self.path.with_stem(f"{self.path.stem}.partial{count if count > 1 else ''}")
            with contextlib.suppress(FileExistsError):
                draft.touch(exist_ok=False)
                break
        return draft

    def owns(self, path: Path) -> bool:
        """Whether it is this file or one of its drafts."""
        path = Path(os.path.realpath(path))
        stem, suffix = re.escape(self.path.stem), re.escape(self.path.suffix)
        return path.parent == self.path.parent and bool(
            re.fullmatch(rf"{stem}(\.partial\d*)?{suffix}", path.name)
        )

    def append(self, data: bytes) -> None:
        """All of it, or none."""
        try:
            with self.draft.open("ab") as file:
                file.write(data)
        except OSError as error:
            os.truncate(self.draft, self._whole_bytes)
            raise self._failure(error) from error
        self._whole_bytes += len(data)

    def take_place(self) -> None:
        try:
            with self.draft.open("r+b") as file:
                os.fsync(file.fileno())
            if self.path.exists():
                shutil.copymode(self.path, self.draft)
            self.draft.replace(self.path)
        except OSError as error:
            raise self._failure(error) from error

    def discard(self) -> None:
        self.draft.unlink(missing_ok=True)

    def _failure(self, error: OSError) -> SeamlineError:
        return SeamlineError("bad_file", f"{self.name} cannot be written: {error.strerror}.")
