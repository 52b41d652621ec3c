"""SEMA (Anchiêta et al., 2019): how much of one AMR graph is in another, with no alignment.

The authors' program lets many triples match one, and so can score above 1. Here each matches once.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import penman
from penman.models.amr import model as amr

Triple = tuple[str, str, str]
_Node = tuple[int, str]
"""Its sentence and its variable."""


@dataclass(frozen=True)
class Graph:
    """One sentence's meaning, with every role pointing forwards."""

    root: str
    concepts: dict[str, str]
    """Of each variable."""
    edges: list[Triple]
    attributes: list[Triple]

    @classmethod
    def read(cls, notation: str) -> "Graph":
        """From PENMAN notation. Raises ValueError unless that is a graph with a concept."""
        try:
            graph = penman.decode(notation, model=amr)
        except penman.DecodeError as error:
            raise ValueError(f"it is not in PENMAN notation ({error.message})") from error
        concepts = {variable: concept for variable, _, concept in graph.instances()}
        if not graph.top or not all(concepts.values()):
            raise ValueError("a node has no concept")
        if not all(role != ":" and target is not None for _, role, target in graph.triples):
            raise ValueError("a role has no name or no value")
        edges = [
            (target, ":domain", source) if role == ":mod" else (source, role, target)
            for source, role, target in graph.edges()
        ]
        attributes = [(s, role, str(value).strip('"')) for s, role, value in graph.attributes()]
        named = {variable: str(concept) for variable, concept in concepts.items()}
        return cls(graph.top, named, [*dict.fromkeys(edges)], [*dict.fromkeys(attributes)])

    @property
    def size(self) -> int:
        return len(self.concepts) + len(self.edges) + len(self.attributes)


def score(test: Sequence[Graph], gold: Sequence[Graph]) -> tuple[float, float]:
    """Precision and recall. A text is its sentences' graphs side by side, each with its root."""
    edges, attributes = (
        _count(map(triples, test)) & _count(map(triples, gold)) for triples in (_edges, _attributes)
    )
    roots = _count(map(_root, test)) & _count(map(_root, gold))
    nodes = _touched(test, edges, roots) & _touched(gold, edges, roots)
    matched = nodes.total() + edges.total() + attributes.total()
    precision, recall = (matched / max(sum(g.size for g in text), 1) for text in (test, gold))
    return precision, recall


def _count(lists: Iterable[list[Triple]]) -> Counter[Triple]:
    return Counter(triple for triples in lists for triple in triples)


def _root(graph: Graph) -> list[Triple]:
    return [("", "", graph.concepts[graph.root])]


def _edges(graph: Graph) -> list[Triple]:
    return [(graph.concepts[a], role, graph.concepts[b]) for a, role, b in graph.edges]


def _attributes(graph: Graph) -> list[Triple]:
    return [(graph.concepts[a], role, value.lower()) for a, role, value in graph.attributes]


def _touched(text: Sequence[Graph], hits: Counter[Triple], roots: Counter[Triple]) -> Counter[str]:
    """The concepts of the nodes that are a shared root, or an end of a shared edge."""
    nodes: set[_Node] = set()
    for number, graph in enumerate(text):
        if roots[_root(graph)[0]]:
            nodes.add((number, graph.root))
        for (source, _, target), edge in zip(graph.edges, _edges(graph), strict=True):
            if hits[edge]:
                nodes |= {(number, source), (number, target)}
    return Counter(text[number].concepts[variable] for number, variable in nodes)
