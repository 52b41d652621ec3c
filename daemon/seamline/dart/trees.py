"""Each sentence's graph as a tree to draw, with the concepts that a rephrasing lost and gained."""

from collections.abc import Sequence
from typing import Any

import penman

from seamline.dart.gaps import Graphs
from seamline.detect.result import Meaning, Node
from seamline.features.sema import Graph


def compared(sentences: Sequence[str], graphs: Graphs, rephrased: Graphs) -> list[Meaning]:
    """A concept is lost or gained only if the other version has it in none of its sentences."""
    own = [(words, _nodes(graph)) for words, graph in zip(sentences, graphs, strict=True) if graph]
    new = [_nodes(graph) for graph in rephrased if graph]
    concepts = [_concepts(nodes) for _, nodes in own]
    before, after = set[str]().union(*concepts), set[str]().union(*map(_concepts, new))
    for _, nodes in own:
        for node in nodes:
            node["change"] = None if node["concept"] in after else "lost"
    for theirs in new if own else ():
        shared = [len(ours & _concepts(theirs)) for ours in concepts]
        _graft(theirs, own[shared.index(max(shared))][1], before)
    return [{"sentence": words, "nodes": nodes} for words, nodes in own]


def _graft(theirs: list[Node], ours: list[Node], before: set[str]) -> None:
    """Attach a gained concept to its parent if `ours` has that, or else as a new root."""
    for node in theirs:
        if node["concept"] not in before | _concepts(ours):
            above = None if node["parent"] is None else theirs[node["parent"]]["concept"]
            parent = next((i for i, other in enumerate(ours) if other["concept"] == above), None)
            role = None if parent is None else node["role"]
            ours.append(node | {"role": role, "parent": parent, "change": "gained"})


def _nodes(notation: str) -> list[Node]:
    """Parents come first. A constant is a leaf, and so is a node that is mentioned again."""
    concepts, nodes = Graph.read(notation).concepts, list[Node]()
    waiting: list[tuple[str | None, Any, int | None]] = [(None, penman.parse(notation).node, None)]
    while waiting:
        role, target, parent = waiting.pop()
        name, branches = target if isinstance(target, tuple) else (target, [])
        concept = concepts.get(name, str(name))
        waiting += [(r, t, len(nodes)) for r, t in branches if r != "/"][::-1]
        nodes.append({"concept": concept, "role": role, "parent": parent, "change": None})
    return nodes


def _concepts(nodes: Sequence[Node]) -> set[str]:
    return {node["concept"] for node in nodes}
