"""Reads a file with one JSON object on each line, and names the line of a bad one."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from seamline.errors import SeamlineError

Record = dict[str, Any]


def read(path: Path, require: Callable[[Any], None]) -> Iterator[Record]:
    """`require` raises ValueError or TypeError for a bad record."""
    return (record for _, record in numbered(path, require))


def numbered(path: Path, require: Callable[[Any], None]) -> Iterator[tuple[int, Record]]:
    number = 0
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    require(record := json.loads(line))
                    yield number, record
    except (ValueError, TypeError) as error:
        raise SeamlineError("bad_file", f"{path}, line {number}: {error}") from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise SeamlineError("bad_file", f"{path} is damaged after line {number}.") from error


def require_fields(record: Any, fields: Mapping[str, type]) -> None:
    for name, kind in fields.items():
        if not isinstance(record, dict) or not isinstance(record.get(name), kind):
            raise ValueError(f'"{name}" is missing or is not a {kind.__name__}')
