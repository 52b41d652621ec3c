"""The paper's four features: how much of a text's meaning is in each of its two rephrasings."""

from collections.abc import Sequence

from seamline.features import sema

Graphs = Sequence[str | None]
"""Of a text's sentences, in PENMAN notation. None stands for one that could not be parsed."""


def between(text: Graphs, once: Graphs, twice: Graphs) -> list[float] | None:
    """Both precisions, then both recalls, with the text as gold. None if one has no graph."""
    gold, *versions = ([sema.Graph.read(g) for g in graphs if g] for graphs in (text, once, twice))
    if not (gold and all(versions)):
        return None
    precisions, recalls = zip(*(sema.score(version, gold) for version in versions), strict=True)
    return [round(value, 4) for value in (*precisions, *recalls)]
