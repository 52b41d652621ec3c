"""Hands a file to the reader of its format."""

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
    ".pdf": "pdf",
}
SUFFIXES = tuple(_READERS)


def read(path: Path) -> list[Contents]:
    """The file's text, or that of each post if it is a thread."""
    try:
        with path.open("rb") as file:
            return read_stream(file, path.suffix)
    except OSError as error:
        raise SeamlineError("bad_file", f"It cannot be read: {error.strerror}.") from error


def read_stream(stream: BinaryIO, suffix: str = ".txt") -> list[Contents]:
    data = stream.read(limits.MAX_FILE_BYTES + 1)
    limits.require_size(len(data), limits.MAX_FILE_BYTES, "It is")
    name = "pdf" if data.startswith(b"%PDF-") else _READERS.get(suffix.lower(), "plain")
    reader = import_module(f"seamline.readers.{name}")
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
        limits.require_within_limit(len(contents.text))
    return texts
