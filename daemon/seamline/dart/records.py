"""The deep check's stored files: a dataclass as JSON, with the version of its format."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from seamline.storage import write_text

_Record = TypeVar("_Record")


def read(path: Path, kind: type[_Record], format: int) -> _Record:
    """Raises OSError or ValueError, to which the caller adds the remedy."""
    stored = json.loads(path.read_bytes())
    if not isinstance(stored, dict) or stored.get("format") != format:
        raise ValueError(f"it is not in format {format}")
    return TypeAdapter(kind).validate_python(stored)


def write(path: Path, record: Any, format: int, indent: int | None = 2) -> None:
    stored = {"format": format, **asdict(record)}
    write_text(path, json.dumps(stored, indent=indent, default=str) + "\n")
