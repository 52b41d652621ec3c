"""Times each format's reader on a file and on one ten times as long."""

import io
import json
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Sequence
from typing import Any

from seamline.bench.contender import peak_bytes
from seamline.bench.reading_files import WRITERS, paragraphs
from seamline.errors import SeamlineError
from seamline.progress import track
from seamline.readers import files

SUFFIXES = tuple(WRITERS)
CHARACTERS = (18_000, 180_000)
_ROUNDS, _SHORTEST_SECONDS = 3, 0.1


def measure(texts: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
    """The figures at each of `CHARACTERS`. Each format has a new process, for its peak memory."""
    request = json.dumps([paragraphs(texts, length) for length in CHARACTERS]).encode()
    figures = {}
    for suffix in track(SUFFIXES, "Reading files"):
        command = [sys.executable, "-P", "-m", "seamline.bench.reading", suffix]
        done = subprocess.run(command, input=request, stdout=subprocess.PIPE)
        if done.returncode:
            raise SeamlineError("internal", f"Reading {suffix} stopped, for the reason above.")
        figures[suffix] = json.loads(done.stdout)
    return figures


def _read(data: bytes, suffix: str) -> int:
    return sum(len(found.text) for found in files.read_stream(io.BytesIO(data), suffix))


def _processor_seconds(data: bytes, suffix: str) -> float:
    """Of one reading. A quick one is repeated, since the processor's clock may be coarse."""
    began, readings = time.process_time(), 0
    while (seconds := time.process_time() - began) < _SHORTEST_SECONDS:
        _read(data, suffix)
        readings += 1
    return seconds / readings


def _side_by_side(suffix: str, documents: Sequence[Sequence[str]]) -> list[dict[str, Any]]:
    saved = [WRITERS[suffix](document) for document in documents]
    # The first reading loads the libraries, and is not timed.
    figures = [
        {"characters": _read(data, suffix), "peak_bytes": peak_bytes(), "seconds": float("inf")}
        for data in saved
    ]
    # The lengths take turns, since a machine's speed drifts.
    for _ in range(_ROUNDS):
        for data, found in zip(saved, figures, strict=True):
            found["seconds"] = min(found["seconds"], _processor_seconds(data, suffix))
    # The process's peak is mostly its libraries, which would hide how the reader's share grows.
    for data, found in zip(saved, figures, strict=True):
        tracemalloc.start()
        _read(data, suffix)
        found["allocated_bytes"] = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return figures


if __name__ == "__main__":
    print(json.dumps(_side_by_side(sys.argv[1], json.load(sys.stdin))))
