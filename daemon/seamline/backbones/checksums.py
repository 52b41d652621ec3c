"""Tells whether a file is the one that a profile names."""

import hashlib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class File:
    sha256: str
    size: int


def is_whole(path: Path, expected: File) -> bool:
    return path.is_file() and sha256(path) == expected.sha256


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
