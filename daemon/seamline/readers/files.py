"""Hands a file to the reader of its format."""

import codecs
import io
import zipfile
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from seamline import limits
from seamline.errors import SeamlineError
from seamline.readers.contents import Contents

# Each reader is imported when it is needed, since their libraries are slow to load.
_READERS = {
    **dict.fromkeys((".txt", ".md", ".markdown"), "plain"),
    **dict.fromkeys((".html", ".htm"), "html"),
    ".docx": "word",
    ".odt": "odt",
    ".rtf": "rtf",
    ".tex": "latex",
    ".pdf": "pdf",
}
_ADVICE = {
    ".doc": "It is an old Word .doc file. Open it in Word and save it as .docx.",
    ".pages": "It is an Apple Pages document. In Pages, choose File > Export To > Word to save it "
    "as .docx.",
}
# Formats that get advice are listed too, so that a folder's essay is not passed over.
SUFFIXES = (*_READERS, *_ADVICE)

_UNKNOWN = "Its format is not one that Seamline reads. Save it as .docx, .pdf or .txt."
_ENCRYPTED = "It is encrypted with a password, or is an old .doc file. Save it as a plain .docx."
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read(path: Path) -> list[Contents]:
    """The file's text, or that of each post if it is a thread."""
    if path.suffix.lower() == ".pages" and path.is_dir():
        raise advice(".pages")
    try:
        with path.open("rb") as file:
            return read_stream(file, path.suffix)
    except OSError as error:
        raise unreadable(error) from error


def advice(suffix: str) -> SeamlineError:
    return SeamlineError("bad_file", _ADVICE[suffix])


def unreadable(error: OSError) -> SeamlineError:
    return SeamlineError("bad_file", f"It cannot be read: {error.strerror}.")


def read_stream(stream: BinaryIO, suffix: str = ".txt") -> list[Contents]:
    return read_bytes(stream.read(limits.MAX_FILE_BYTES + 1), suffix)


def read_text(stream: BinaryIO, suffix: str) -> str:
    """All of it, whoever wrote which part."""
    return "\n\n".join(contents.text for contents in read_stream(stream, suffix))


def read_bytes(data: bytes, suffix: str) -> list[Contents]:
    limits.require_size(len(data), limits.MAX_FILE_BYTES, "It is")
    reader = import_module(f"seamline.readers.{_reader(data, suffix.lower())}")
    try:
        found: Contents | list[Contents] = reader.read(data)
    except SeamlineError:
        raise
    except Exception as error:
        # A damaged file can fail anywhere inside a parser, with any kind of exception.
        cause = str(error)[:200] or type(error).__name__
        message = f"It is broken, or is not a {suffix} file ({cause})."
        raise SeamlineError("bad_file", message) from error
    texts = found if isinstance(found, list) else [found]
    for contents in texts:
        limits.require_within_file_limit(len(contents.text))
    return texts


def is_plain(data: bytes, suffix: str) -> bool:
    return _reader(data, suffix) == "plain"


def _reader(data: bytes, suffix: str) -> str:
    """People rename files, so what a file holds counts before its name."""
    kind = kind_of(data) or suffix
    if kind in _ADVICE:
        raise advice(kind)
    if data.startswith(_OLD_OFFICE):
        raise SeamlineError("bad_file", _ENCRYPTED if kind == ".docx" else _UNKNOWN)
    if data.startswith(b"PK\x03\x04") and kind not in (".docx", ".odt"):
        raise SeamlineError("bad_file", _UNKNOWN)
    return _READERS.get(kind, "plain")


def kind_of(data: bytes) -> str | None:
    """The suffix that the file's own bytes call for, if they tell."""
    if data.startswith(b"%PDF-"):
        return ".pdf"
    if data.startswith((b"{\\rtf", codecs.BOM_UTF8 + b"{\\rtf")):
        return ".rtf"
    if data.startswith(_OLD_OFFICE):
        return ".doc" if "WordDocument".encode("utf-16-le") in data else None
    if not data.startswith(b"PK\x03\x04"):
        return None
    try:
        return kind_of_package(zipfile.ZipFile(io.BytesIO(data)).namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return None


def kind_of_package(names: list[str]) -> str | None:
    """The same for a zip, from its members' names."""
    if any(name.startswith("word/") and name.endswith(".xml") for name in names):
        return ".docx"
    if "content.xml" in names:
        return ".odt"
    if any(name.endswith(("Index/Document.iwa", "Index.zip")) for name in names):
        return ".pages"
    return ".pages" if {"index.xml", "buildVersionHistory.plist"} <= set(names) else None
