"""Takes the measurements. Contenders take turns on each text, so a busy moment costs them alike."""

import contextlib
import itertools
import statistics
from collections.abc import Sequence
from typing import Any

import numpy as np

from seamline.bench.contender import DEEP, PEER, Contender
from seamline.limits import MAX_DEEP_WORDS
from seamline.progress import track

LONG_WORDS = (2_000, 20_000)
DEEP_TEXTS = 5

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
    figures = {
        **spread(seconds),
        "stages": {stage: spread([c["stages"].get(stage, 0) for c in checks]) for stage in stages},
        "cold": contender.cold_seconds,
        "peak_bytes": contender.ask("memory"),
    }
    if contender.name != DEEP:
        operations = sum(contender.ask("operations", text) for text in texts)
        figures["operations_a_second"] = operations / sum(seconds)
    return figures


def deep(texts: Sequence[str]) -> dict[str, Figures]:
    """Beside the peer, on as many words as a deep check takes."""
    longest = sorted(texts, key=lambda text: len(text.split()) < MAX_DEEP_WORDS)[:DEEP_TEXTS]
    return side_by_side([PEER, DEEP], [" ".join(t.split()[:MAX_DEEP_WORDS]) for t in longest])


def spread(seconds: Sequence[float]) -> Figures:
    return {"median": statistics.median(seconds), "p95": float(np.percentile(seconds, 95))}


def long_texts(name: str, texts: Sequence[str]) -> list[Figures]:
    """The time and the peak memory at each of `LONG_WORDS`, each in a new process."""
    fewer, more = LONG_WORDS
    words = [*itertools.islice(itertools.cycle(" ".join(texts).split()), more)]
    # The shorter length is timed on every part of the longer, since words differ in tokens, and on
    # both sides of it in time, since a machine's speed drifts.
    parts = [" ".join(words[at : at + fewer]) for at in range(0, more, fewer)]
    with (
        contextlib.closing(Contender(name, texts[0])) as short,
        contextlib.closing(Contender(name, texts[0])) as long,
    ):
        turns = [(short, part) for part in parts]
        turns.insert(len(parts) // 2, (long, " ".join(words)))
        runs = [
            (contender, contender.ask("check", text)["seconds"], contender.ask("memory"))
            for contender, text in track(turns, f"Long texts: {name}")
        ]
    return [
        {
            "words": length,
            "seconds": statistics.mean(seconds for who, seconds, _ in runs if who is contender),
            "peak_bytes": next(peak for who, _, peak in runs if who is contender),
        }
        for length, contender in ((fewer, short), (more, long))
    ]
