"""Keeps on disk what is computed from each text, so that no text is read twice."""

import contextlib
import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from seamline.arrays import Floats
from seamline.features.views import View, read_whole
from seamline.progress import track
from seamline.training.corpus import Text

# Part of every cached file's name. Raise it when cleaning, examples or a view's rows change.
_VERSION = 2


def digest(*inputs: object) -> str:
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]


def place(work: Path, name: str, *inputs: object) -> Path:
    """Where to keep what is made from `inputs`."""
    return work / f"{digest(_VERSION, *inputs)}-{name}"


def rows(view: View, texts: Sequence[Text], path: Path, label: str) -> list[Floats]:
    label = f"{label}: {view.name}"
    found = values(lambda text: read_whole(view, text.sentences), texts, path, label, "<f2")
    return [flat.reshape(len(text.sentences), -1) for flat, text in zip(found, texts, strict=True)]


def values(
    compute: Callable[[Text], Floats],
    texts: Sequence[Text],
    path: Path,
    label: str,
    kind: str = "<f4",
) -> list[Floats]:
    """Flattened. `path` must name all that they depend on, other than the sentences."""
    with contextlib.closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as cache:
        cache.execute("pragma journal_mode = wal")
        cache.execute("create table if not exists rows (key blob primary key, data blob)")

        def stored(text: Text) -> bytes | None:
            row = cache.execute("select data from rows where key = ?", (_key(text),)).fetchone()
            return row[0] if row else None

        if missing := [text for text in texts if stored(text) is None]:
            for text in track(missing, label, len(texts), len(texts) - len(missing)):
                # It may be there twice, or another run may have come to it in the meantime.
                if stored(text) is None:
                    data = compute(text).astype(kind).tobytes()
                    cache.execute("insert or replace into rows values (?, ?)", (_key(text), data))
        return [np.frombuffer(stored(text) or b"", kind) for text in texts]


def _key(text: Text) -> bytes:
    return hashlib.sha256("\n".join(text.sentences).encode()).digest()
