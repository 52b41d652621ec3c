"""Features of a text's AMR graphs, and of how its rephrasings' graphs differ from them."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from seamline.features import sema
from seamline.features.sema import Graph

Graphs = Sequence[Graph]
"""One for each sentence of a text."""

_ROLES = {
    "agent": ":ARG0",
    "patient": ":ARG1",
    "other argument": r":ARG[2-9]",
    "list item": r":op\d+",
    "modifier": ":domain",
    "name": ":name",
    "time": ":time|:duration|:frequency|:year|:month|:day|:weekday",
    "place": ":location|:source|:destination|:direction|:path",
    "quantity": ":quant|:unit|:value|:ord",
    "negation": ":polarity",
    "manner": ":manner|:degree",
    "possessor": ":poss|:part",
    "reason": ":purpose|:condition|:concession",
}
_CONCEPTS = {
    "predicate": r".*-[0-8]\d",
    "abstract frame": r".*-9\d",
    "conjunction": "and|or",
    "contrast or cause": "contrast-01|cause-01",
    "modal": "possible-01|obligate-01|recommend-01",
    "speech": "say-01|tell-01|ask-01",
    "first or second person": "i|we|you",
    "third person": "he|she|they|it",
    "typed value": r".*-(entity|quantity)",
    "long word": r"[a-z]{9,}(-\d\d)?",
}


def by_sentence(text: Graphs, rephrasing: Graphs) -> list[float]:
    """The spread of SEMA's recall, when each sentence is matched with its closest rephrasing."""
    recalls = [max(sema.score([new], [own])[1] for new in rephrasing) for own in text]
    spread = float(np.mean(recalls)), float(np.std(recalls)), min(recalls), max(recalls)
    return [*spread, len(rephrasing) / len(text)]


def by_role(text: Graphs, rephrasing: Graphs) -> list[float]:
    """The share of each kind of relation, and of each kind of concept, that the rephrasing kept."""
    shares = []
    for items, kinds in ((_relations, _ROLES), (_concepts, _CONCEPTS | {"any": ".*"})):
        own = items(text)
        kept = own & items(rephrasing)
        # Smoothed, because a short text may have nothing of some kind.
        shares += [(_count(kept, kind) + 0.5) / (_count(own, kind) + 2) for kind in kinds.values()]
    return shares


def structure(text: Graphs) -> list[float]:
    """Size, depth, re-entrancy, and the mix of roles and concepts. It needs no rephrasing."""
    sizes, depths = [len(graph.concepts) for graph in text], [*map(_depth, text)]
    relations, concepts, nodes = _relations(text), _concepts(text), sum(sizes)
    # A tree has one edge fewer than it has nodes. Each further edge reuses a node.
    reentrancies = sum(len(graph.edges) - len(graph.concepts) + 1 for graph in text)
    return [
        *(float(figure(values)) for values in (sizes, depths) for figure in (np.mean, np.std)),
        reentrancies / nodes,
        len(concepts) / nodes,
        *(_count(relations, role) / nodes for role in _ROLES.values()),
        *(_count(concepts, kind) / nodes for kind in _CONCEPTS.values()),
    ]


def tokens(text: Graphs) -> list[str]:
    """Each concept, and each role with the concept that fills it, for a bag-of-words model."""
    concepts = [concept for (concept,) in _concepts(text).elements()]
    return concepts + [f"{role} {target}" for role, _, target in _relations(text).elements()]


def word_overlap(text: Sequence[str], rephrasing: Sequence[str]) -> list[float]:
    """Precision and recall of the words themselves, as a control that needs no parser."""
    own, new = (Counter(re.findall(r"\w+", " ".join(part).lower())) for part in (text, rephrasing))
    return [(own & new).total() / words.total() for words in (new, own)]


def _relations(text: Graphs) -> Counter[tuple[str, ...]]:
    return Counter(
        (role, graph.concepts[source], graph.concepts.get(target, target))
        for graph in text
        for source, role, target in (*graph.edges, *graph.attributes)
    )


def _concepts(text: Graphs) -> Counter[tuple[str, ...]]:
    return Counter((concept,) for graph in text for concept in graph.concepts.values())


def _count(items: Counter[tuple[str, ...]], pattern: str) -> int:
    return sum(count for item, count in items.items() if re.fullmatch(pattern, item[0]))


def _depth(graph: Graph) -> int:
    """The most edges between the root and a node, in either direction."""
    reached, depth = {graph.root}, 0
    while new := {end for a, _, b in graph.edges if {a, b} & reached for end in (a, b)} - reached:
        reached, depth = reached | new, depth + 1
    return depth
