"""Runs a view over many texts, keeping its rows on disk so that no text is read twice."""

import contextlib
import hashlib
import sqlite3
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from seamline.arrays import Floats
from seamline.features.views import View, read_whole
from seamline.progress import track
from seamline.training.corpus import Text


def rows(view: View, texts: Sequence[Text], path: Path, label: str) -> list[Floats]:
    """`path` must name all that the rows depend on, other than the sentences."""
    keys = [hashlib.sha256("\n".join(text.sentences).encode()).digest() for text in texts]
    with contextlib.closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as cache:
        cache.execute("pragma journal_mode = wal")
        cache.execute("create table if not exists rows (key blob primary key, data blob)")
        found: list[Floats] = []
        for key, text in track(zip(keys, texts, strict=True), f"{label}: {view.name}", len(texts)):
            stored = cache.execute("select data from rows where key = ?", (key,)).fetchone()
            data = stored[0] if stored else read_whole(view, text.sentences).astype("<f2").tobytes()
            if not stored:
                cache.execute("insert or replace into rows values (?, ?)", (key, data))
            found.append(np.frombuffer(data, "<f2").reshape(len(text.sentences), -1))
    return found
