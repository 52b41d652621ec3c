"""Rephrases and parses many texts, and keeps each answer on disk as it arrives."""

import contextlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from seamline.dart import gaps, rephrasing
from seamline.dart.parser import Parser
from seamline.dart.rephrasing import Rephraser, Rephrasing
from seamline.features.sema import Graph
from seamline.progress import track
from seamline.training import cache

Versions = list[list[str]]
"""The sentences of a text, and of its two rephrasings."""
Sentences = list[tuple[str, Graph]]
Parsed = list[Sentences]
"""Each version's sentences with their graphs. A sentence without a valid graph is left out."""


def rephrased(
    rephraser: Rephraser, texts: Sequence[list[str]], work: Path
) -> list[Versions | None]:
    """None for a text that could not be rephrased twice."""

    def ask(asked: list[str]) -> Iterator[tuple[int, object]]:
        return ((i, asdict(reply)) for i, reply in rephrasing.rephrase(rephraser, asked))

    store = cache.place(work, "rephrasings.sqlite", rephraser.name)
    going = {place: [text] for place, text in enumerate(texts)}
    for label in ("Rephrasing", "Rephrasing again"):
        replies = _kept(ask, [" ".join(versions[-1]) for versions in going.values()], store, label)
        going = {
            place: [*versions, reply.sentences]
            for (place, versions), stored in zip(going.items(), replies, strict=True)
            if not (reply := Rephrasing(**stored)).fault
        }
    return [going.get(place) for place in range(len(texts))]


def gaps_of(
    parser: Parser, texts: Sequence[Versions | None], work: Path
) -> list[list[float] | None]:
    return [
        gaps.of_graphs(*([graph for _, graph in version] for version in text)) if text else None
        for text in parsed(parser, texts, work)
    ]


def parsed(parser: Parser, texts: Sequence[Versions | None], work: Path) -> list[Parsed | None]:
    """None for a text that has no versions, or a version without any graph."""

    def ask(asked: list[str]) -> Iterator[tuple[int, object]]:
        return (answer for batch in parser.parse(asked) for answer in batch.items())

    pieces = [
        [[piece for sentence in version for piece in parser.pieces(sentence)] for version in text]
        for text in (text or [] for text in texts)
    ]
    every = [piece for text in pieces for version in text for piece in version]
    store = cache.place(work, "graphs.sqlite", parser.name)
    written = zip(every, _kept(ask, every, store, "Parsing"), strict=True)
    graphs = {piece: Graph.read(notation) for piece, notation in written if notation}
    found = [[[(p, graphs[p]) for p in version if p in graphs] for version in t] for t in pieces]
    return [text if text and all(text) else None for text in found]


def _kept(
    ask: Callable[[list[str]], Iterable[tuple[int, object]]],
    keys: list[str],
    path: Path,
    label: str,
) -> list[Any]:
    with contextlib.closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as cache:
        cache.execute("create table if not exists answers (key text primary key, answer text)")
        known = dict(cache.execute("select key, answer from answers"))
        if missing := [key for key in dict.fromkeys(keys) if key not in known]:
            for place, answer in track(ask(missing), label, len(missing)):
                known[missing[place]] = stored = json.dumps(answer)
                cache.execute("replace into answers values (?, ?)", (missing[place], stored))
    return [json.loads(known[key]) for key in keys]
