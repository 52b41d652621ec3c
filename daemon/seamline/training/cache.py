"""Keeps slow results in the work folder, each under a key of all that it depends on.

A key covers the inputs, the settings, and the code of the modules that compute the result. So a
changed learning rate or cleaning rule makes a new result, and never reuses an old one.
"""

import ast
import contextlib
import functools
import hashlib
import inspect
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Protocol, TypeVar

import numpy as np

from seamline.arrays import Floats
from seamline.progress import track
from seamline.storage import replacing


class HasSentences(Protocol):
    @property
    def sentences(self) -> list[str]: ...


Item = TypeVar("Item")
Read = TypeVar("Read", bound=HasSentences)


def digest(*inputs: object) -> str:
    """A module among `inputs` stands for its code, and a package for that of all its modules."""
    parts = [_code(part) if isinstance(part, ModuleType) else part for part in inputs]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


@functools.cache
def _code(module: ModuleType) -> str:
    file = Path(inspect.getfile(module))
    files = sorted(file.parent.glob("*.py")) if file.name == "__init__.py" else [file]
    # The syntax tree has no comments or layout, which change no result.
    return "".join(ast.dump(ast.parse(path.read_bytes())) for path in files)


def place(work: Path, name: str, *inputs: object) -> Path:
    """Where to keep what is made from `inputs`."""
    work.mkdir(parents=True, exist_ok=True)
    return work / f"{digest(*inputs)}-{name}"


def each(
    compute: Callable[[Item], bytes],
    items: Sequence[Item],
    key: Callable[[Item], str],
    path: Path,
    label: str,
) -> Iterator[bytes]:
    """Yield each item's result. Several runs may share `path`, and so share the work."""
    keys = [hashlib.sha256(key(item).encode(errors="surrogatepass")).digest() for item in items]
    with contextlib.closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as store:
        store.execute("pragma journal_mode = wal")
        store.execute("pragma synchronous = normal")
        store.execute("create table if not exists rows (key blob primary key, data blob)")

        def lacks(key: bytes) -> bool:
            return not store.execute("select 1 from rows where key = ?", (key,)).fetchone()

        if missing := [pair for pair in zip(keys, items, strict=True) if lacks(pair[0])]:
            for hashed, item in track(missing, label, len(items), len(items) - len(missing)):
                # It may be there twice, or another run may have come to it in the meantime.
                if lacks(hashed):
                    row = hashed, compute(item)
                    store.execute("insert or replace into rows values (?, ?)", row)
        for hashed in keys:
            yield store.execute("select data from rows where key = ?", (hashed,)).fetchone()[0]


def sentences_of(text: HasSentences) -> str:
    return "\n".join(text.sentences)


def file(work: Path, name: str, write: Callable[[Path], object], *inputs: object) -> Path:
    """The file that `write` makes from `inputs`. It is only called if there is none yet."""
    if not (path := place(work, name, *inputs)).exists():
        with replacing(path) as draft:
            write(draft)
    return path


def values(
    compute: Callable[[Read], Floats], texts: Sequence[Read], path: Path, label: str
) -> list[Floats]:
    """Flattened. `path` must name all that they depend on, other than the sentences."""
    found = each(lambda t: compute(t).astype("<f4").tobytes(), texts, sentences_of, path, label)
    return [np.frombuffer(data, "<f4") for data in found]
