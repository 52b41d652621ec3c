"""The figures for each label, from the results that a user would see."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from seamline.detect.result import Result
from seamline.research.documents.labels import LABELS, Labelled
from seamline.research.proportions import wilson

Checked = tuple[Labelled, Result]
Figures = dict[str, dict[str, Any]]

_WELL_MARKED = 0.7
_FEWEST_OF_A_SOURCE = 10


def of(checked: Sequence[Checked]) -> Figures:
    """Each figure that the documents' labels allow, as `share`, `n` and `interval`."""
    human, mixed, machine, light, heavy = (
        [pair for pair in checked if pair[0].label == label] for label in LABELS
    )
    outcomes = {
        "false_alarms": [_flagged(r) for _, r in human],
        "unanswered": [r["verdict"] == "inconclusive" for _, r in human],
        "called_edited": [r["edited"] for _, r in human],
        **_passages(mixed),
        "caught": [_flagged(r) for _, r in machine],
        "called_wholly_machine": [r["verdict"] == "machine" for _, r in machine],
        "cleared": [r["verdict"] == "human" for _, r in machine],
        **_sources([pair for pair in machine if pair[0].family]),
        "light_accused": [_flagged(r) for _, r in light],
        "heavy_accused": [_flagged(r) for _, r in heavy],
        "heavy_called_edited": [r["edited"] for _, r in heavy],
    }
    figures = {name: _share(hits) for name, hits in outcomes.items() if hits}
    if "human_words_marked" in figures:
        # Words of one document are not independent trials, so an interval would mislead.
        del figures["human_words_marked"]["interval"]
    return figures


def by_source(checked: Sequence[Checked]) -> dict[str, Figures]:
    sources = sorted({document.source for document, _ in checked if document.source})
    parts = {name: [pair for pair in checked if pair[0].source == name] for name in sources}
    return {name: of(part) for name, part in parts.items() if len(part) >= _FEWEST_OF_A_SOURCE}


def _flagged(result: Result) -> bool:
    return result["verdict"] in ("mixed", "machine")


def _passages(mixed: Sequence[Checked]) -> dict[str, list[bool]]:
    found, exact, well_marked, strays = [], [], [], []
    for document, result in mixed:
        words = [word.start() for word in re.finditer(r"\w\S*", document.text)]
        true = _within(words, document.machine_spans)
        marked = _within(words, [(span["start"], span["end"]) for span in result["spans"]])
        found.append(bool(true & marked))
        early = min(true) - min(marked) if true and marked else -1
        exact.append(early == 0 or (early > 0 and document.opens_with_machine))
        well_marked.append(found[-1] and len(true & marked) >= _WELL_MARKED * len(true | marked))
        strays += [word in marked for word in words if word not in true]
    return {
        "found": found,
        "onset_exact": exact,
        "well_marked": well_marked,
        "human_words_marked": strays,
    }


def _within(offsets: Iterable[int], spans: Sequence[tuple[int, int]]) -> set[int]:
    return {at for at in offsets if any(start <= at < end for start, end in spans)}


def _sources(machine: Sequence[Checked]) -> dict[str, list[bool]]:
    first, named, right = [], [], []
    for document, result in machine:
        source = result["source"]
        first.append(source is not None and source["candidates"][0]["family"] == document.family)
        named.append(bool(family := source and source["family"]))
        if family:
            right.append(family == document.family)
    return {"top_candidate_right": first, "named": named, "right_when_named": right}


def _share(hits: Sequence[bool]) -> dict[str, Any]:
    share, *interval = (round(value, 3) for value in wilson(hits))
    return {"share": share, "n": len(hits), "interval": interval}
