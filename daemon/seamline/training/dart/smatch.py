"""A parser's Smatch (Cai and Knight, 2013) against gold graphs."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import smatch

from seamline.dart.parser import Parser
from seamline.progress import track
from seamline.training.dart.graphs import Entry

# It stands in for a graph that is not valid, and matches no concept.
_NOTHING = "(x / no-graph)"


def of(parser: Parser, entries: Sequence[Entry]) -> dict[str, Any]:
    """Over all the graphs' triples together, and for each collection."""
    found: dict[int, str | None] = {}
    for batch in track(parser.parse([entry.sentence for entry in entries]), "Parsing gold graphs"):
        found |= batch
    counts = np.array([_counts(found[i], entry.notation) for i, entry in enumerate(entries)])

    def figures(chosen: list[int]) -> dict[str, float]:
        matched, test, gold = counts[chosen].sum(axis=0)
        return {
            "graphs": len(chosen),
            "smatch": round(float(2 * matched / (test + gold)), 3),
            "valid": round(sum(found[i] is not None for i in chosen) / len(chosen), 3),
        }

    names = ["all", *sorted({entry.collection for entry in entries})] if entries else []
    return {
        name: figures([i for i, entry in enumerate(entries) if name in ("all", entry.collection)])
        for name in names
    }


def _counts(test: str | None, gold: str) -> tuple[int, int, int]:
    # It remembers the scores of mappings from one pair of graphs to the next.
    smatch.match_triple_dict.clear()
    test, gold = (re.sub(r"\s+", " ", graph) for graph in (test or _NOTHING, gold))
    if smatch.amr.AMR.parse_AMR_line(test) is None:
        test = _NOTHING
    counts: tuple[int, int, int] = smatch.get_amr_match(test, gold)
    return counts
