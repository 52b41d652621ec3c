"""Opens a zip of submissions in memory. A member's name is only ever a label."""

import unicodedata
import zipfile
from dataclasses import dataclass
from typing import BinaryIO

from seamline import limits
from seamline.errors import SeamlineError

_ENCRYPTED = 0x1
# Others, such as bzip2, are unpacked with no bound on their size.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@dataclass
class Budget:
    """What a zip and the zips within it have used of the limits."""

    members: int = 0
    unpacked: int = 0


class Archive:
    def __init__(self, stream: BinaryIO, outer: "Archive | None" = None) -> None:
        self.depth: int = outer.depth + 1 if outer else 1
        if self.depth > limits.MAX_ZIP_DEPTH:
            message = f"Zips are nested over {limits.MAX_ZIP_DEPTH} deep here. Unpack it first."
            raise SeamlineError("too_long", message)
        self._zip = _opened(stream)
        self._budget: Budget = outer._budget if outer else Budget()
        self._spend(self._zip.infolist())

    def _spend(self, members: list[zipfile.ZipInfo]) -> None:
        count = self._budget.members + len(members)
        if count > limits.MAX_ZIP_MEMBERS:
            message = f"It is over the limit of {limits.MAX_ZIP_MEMBERS:,} members."
            raise SeamlineError("too_long", f"{message} Check it in parts.")
        # A member is never read past its stated size, so this bound holds.
        unpacked = self._budget.unpacked + sum(member.file_size for member in members)
        limits.require_size(unpacked, limits.MAX_ZIP_BYTES, "Unpacked, it is")
        self._budget.members, self._budget.unpacked = count, unpacked

    def members(self) -> list[tuple[str, zipfile.ZipInfo]]:
        """Each file, by its name. Two may have the same one."""
        named = [
            (unicodedata.normalize("NFC", member.filename).replace("\\", "/"), member)
            for member in self._zip.infolist()
        ]
        return sorted((pair for pair in named if not pair[0].endswith("/")), key=lambda p: p[0])

    def read(self, member: zipfile.ZipInfo, limit: int) -> bytes:
        limits.require_size(member.file_size, limit, "It is")
        if member.flag_bits & _ENCRYPTED:
            raise SeamlineError("bad_file", "The zip has a password on it. Unpack it first.")
        if member.compress_type not in _METHODS:
            raise SeamlineError("bad_file", "It is packed in an unusual way. Unpack the zip first.")
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)
        except Exception as error:
            # Damage shows as any of several exceptions, zlib's among them.
            raise SeamlineError("bad_file", "Its part of the zip is damaged.") from error


def _opened(stream: BinaryIO) -> zipfile.ZipFile:
    try:
        try:
            # A Mac writes names in UTF-8 without saying so.
            return zipfile.ZipFile(stream, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            return zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        message = "It is broken or is not a zip. Its download may have been cut short."
        raise SeamlineError("bad_file", message) from error
