"""The paper's four features: how much of a text's meaning is in each of its two rephrasings."""

from collections.abc import Sequence

from seamline.features import sema

Graphs = Sequence[str | None]
"""One for each sentence, in PENMAN notation, or None if it could not be parsed."""


def between(text: Graphs, once: Graphs, twice: Graphs) -> list[float] | None:
    """Both precisions, then both recalls, with the text as gold. None if one has no graph."""
    read = [[sema.Graph.read(g) for g in graphs if g] for graphs in (text, once, twice)]
    return of_graphs(*read) if all(read) else None


def of_graphs(gold: Sequence[sema.Graph], *versions: Sequence[sema.Graph]) -> list[float]:
    precisions, recalls = zip(*(sema.score(version, gold) for version in versions), strict=True)
    return [round(value, 4) for value in (*precisions, *recalls)]
