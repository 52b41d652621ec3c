"""Takes the measurements. Contenders take turns on each text, so a busy moment costs them alike."""

import contextlib
import itertools
import statistics
from collections.abc import Sequence
from typing import Any

import numpy as np

from seamline.bench.contender import Contender
from seamline.progress import track

LONG_WORDS = (2_000, 20_000)

Figures = dict[str, Any]


def side_by_side(names: Sequence[str], texts: Sequence[str]) -> dict[str, Figures]:
    with contextlib.ExitStack() as stack:
        contenders = []
        for name in track(names, "Starting"):
            # The first start may download, convert, and read files from a cold disk.
            Contender(name, texts[0]).close()
            contenders.append(stack.enter_context(contextlib.closing(Contender(name, texts[0]))))
        rounds = [
            [each.ask("check", text) for each in contenders] for text in track(texts, "Timing")
        ]
        return {
            contender.name: _figures(contender, texts, checks)
            for contender, checks in zip(contenders, zip(*rounds, strict=True), strict=True)
        }


def _figures(contender: Contender, texts: Sequence[str], checks: Sequence[Figures]) -> Figures:
    seconds = [check["seconds"] for check in checks]
    stages = dict.fromkeys(stage for check in checks for stage in check["stages"])
    return {
        **spread(seconds),
        "stages": {stage: spread([c["stages"].get(stage, 0) for c in checks]) for stage in stages},
        "cold": contender.cold_seconds,
        "peak_bytes": contender.ask("memory"),
        "operations_a_second": sum(contender.ask("operations", t) for t in texts) / sum(seconds),
    }


def spread(seconds: Sequence[float]) -> Figures:
    return {"median": statistics.median(seconds), "p95": float(np.percentile(seconds, 95))}


def long_texts(name: str, texts: Sequence[str]) -> list[Figures]:
    """The time and the peak memory at each of `LONG_WORDS`, each in a new process."""
    words = [*itertools.islice(itertools.cycle(" ".join(texts).split()), max(LONG_WORDS))]
    figures = []
    for length in track(LONG_WORDS, f"Long texts: {name}"):
        # The shorter length is timed on every part of the longer, since words differ in tokens.
        parts = [" ".join(words[at : at + length]) for at in range(0, len(words), length)]
        with contextlib.closing(Contender(name, texts[0])) as contender:
            seconds = [contender.ask("check", parts[0])["seconds"]]
            peak = contender.ask("memory")
            seconds += [contender.ask("check", part)["seconds"] for part in parts[1:]]
        figures.append({"words": length, "seconds": statistics.mean(seconds), "peak_bytes": peak})
    return figures
