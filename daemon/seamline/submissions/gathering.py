"""Reads files, folders and zips into submissions. Whatever cannot be read gets one too."""

import contextlib
import io
import os
import posixpath
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from seamline import limits
from seamline.errors import SeamlineError
from seamline.readers import files, tables
from seamline.readers.contents import Contents
from seamline.submissions import rows
from seamline.submissions.archive import Archive
from seamline.submissions.submission import Submission

_SUFFIXES = (*files.SUFFIXES, *tables.SUFFIXES, ".zip")
_SYSTEM_NAMES = ("__macosx", "thumbs.db", "desktop.ini")
_OTHER_KIND = "It was passed over, as it is not a kind of file that Seamline reads."


def is_nobodys(name: str) -> bool:
    """Hidden files, Word's lock files and what a system leaves in folders are nobody's writing."""
    parts = [part for part in name.lower().split("/") if part not in (".", "..")]
    return any(part.startswith((".", "~$")) or part in _SYSTEM_NAMES for part in parts)


def bundle_of(name: str) -> str | None:
    """The Pages document that this file is a part of, since an older one is a folder."""
    at = name.lower().find(".pages/")
    return name[: at + len(".pages")] if at >= 0 else None


def size_limit(name: str) -> int:
    return limits.MAX_ZIP_BYTES if suffix_of(name) == ".zip" else limits.MAX_FILE_BYTES


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


@dataclass(frozen=True)
class Gatherer:
    column: str | None = None
    """Of a table, to check. A file that is named outright is then a table, whatever its suffix."""
    pool: str | None = None
    is_output: Callable[[Path], bool] = lambda _: False
    """What an earlier run wrote into a folder is not a submission."""

    def paths(self, given: Sequence[str]) -> Iterator[Submission]:
        """Files, folders, zips, and `-` for standard input."""
        alone, top = len(given) == 1, _common_folder(given)
        for name in given:
            path = Path(os.path.abspath(name))
            file = Submission(name, path.relative_to(top or path.anchor).as_posix())
            if name == "-":
                yield from self.stream(Submission(name, "Standard input"), sys.stdin.buffer, True)
            elif os.path.isdir(name) and suffix_of(name) != ".pages":
                yield from _or_empty(file, self._folder(Path(name), "" if alone else file.own_name))
            else:
                yield from self._file(file, named=True, alone=alone)

    def _folder(self, folder: Path, own_name: str) -> Iterator[Submission]:
        try:
            entries = sorted(folder.iterdir())
        except OSError as error:
            yield Submission(str(folder), own_name or folder.name, error=files.unreadable(error))
            return
        for path in entries:
            file = Submission(str(path), posixpath.join(own_name, path.name))
            if is_nobodys(path.name) or self.is_output(path):
                continue
            if os.path.isdir(path) and not path.is_symlink() and suffix_of(path.name) != ".pages":
                yield from self._folder(path, file.own_name)
            elif (
                os.path.isfile(path) or not os.path.exists(path) or suffix_of(path.name) == ".pages"
            ):
                yield from self._file(file)
            else:
                yield _passed_over(file)

    def _file(
        self, file: Submission, named: bool = False, alone: bool = False
    ) -> Iterator[Submission]:
        if os.path.isdir(file.file):
            yield replace(file, error=files.advice(".pages"))
            return
        try:
            with open(file.file, "rb") as stream:
                yield from self.stream(file, stream, named, alone)
        except OSError as error:
            yield replace(file, error=files.unreadable(error))

    def stream(
        self,
        file: Submission,
        stream: BinaryIO,
        named: bool = False,
        alone: bool = False,
        outer: Archive | None = None,
    ) -> Iterator[Submission]:
        """A file that is `named` outright is read as text if nothing else fits it.

        A zip that is not `alone` may be one writer's, so its members go by its name too.
        """
        suffix = suffix_of(file.own_name)
        try:
            if suffix == ".zip":
                yield from _or_empty(file, self._zip(file, stream, alone, outer))
                return
            data = stream.read(limits.MAX_FILE_BYTES + 1)
            if not (named or suffix in _SUFFIXES or files.kind_of(data)):
                yield _passed_over(file)
                return
            limits.require_size(len(data), limits.MAX_FILE_BYTES, "It is")
            if self._is_table(data, suffix, named):
                table = tables.read(data, suffix, self.column)
                yield from rows.of_table(file, table, self.column, self.pool)
            else:
                yield from (replace(file, contents=each) for each in files.read_bytes(data, suffix))
        except SeamlineError as error:
            yield replace(file, error=error)

    def _is_table(self, data: bytes, suffix: str, named: bool) -> bool:
        asked = named and self.column and files.is_plain(data, suffix)
        return suffix in tables.SUFFIXES or bool(asked)

    def _zip(
        self, file: Submission, stream: BinaryIO, alone: bool, outer: Archive | None
    ) -> Iterator[Submission]:
        archive, bundles = Archive(stream, outer), set()
        members = archive.members()
        if files.kind_of_package([name for name, _ in members]) in (".docx", ".odt"):
            # It is one document under the wrong name.
            stream.seek(0)
            yield from (replace(file, contents=each) for each in files.read_stream(stream))
            return
        for name, entry in members:
            if is_nobodys(name) or (bundle := bundle_of(name)) in bundles:
                continue
            name = bundle or name
            member = Submission(f"{file.file}/{name}", name if alone else f"{file.own_name}/{name}")
            if bundle:
                bundles.add(bundle)
                yield replace(member, error=files.advice(".pages"))
                continue
            try:
                data = archive.read(entry, size_limit(name))
            except SeamlineError as error:
                yield replace(member, error=error)
            else:
                yield from self.stream(member, io.BytesIO(data), outer=archive)


def one_document(path: Path) -> Contents:
    holds_several = suffix_of(path.name) in (".zip", *tables.SUFFIXES)
    if holds_several or len(found := files.read(path)) > 1:
        message = "It can hold several writers' texts. `seamline check` gives each its own result."
        raise SeamlineError("bad_file", message)
    return found[0]


def _common_folder(names: Sequence[str]) -> str | None:
    """None if they are on different drives."""
    with contextlib.suppress(ValueError):
        return os.path.commonpath([os.path.dirname(os.path.abspath(name)) for name in names])
    return None


def _passed_over(file: Submission) -> Submission:
    return replace(file, error=SeamlineError("bad_file", _OTHER_KIND), passed_over=True)


def _or_empty(holder: Submission, found: Iterator[Submission]) -> Iterator[Submission]:
    empty = replace(holder, error=SeamlineError("bad_file", "It holds no file to check."))
    yield next(found, empty)
    yield from found
