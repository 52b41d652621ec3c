"""Run as a program by `boosting`: fits LightGBM in a process that has no torch in it."""

import json
import sys
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np

from seamline.detect.trees import Trees

_MOST_TREES = 300


def main(folder: Path) -> None:
    parameters = json.loads((folder / "parameters.json").read_bytes())
    with np.load(folder / "data.npz") as file:
        rows, folds = file["rows"], file["folds"]
        data = lightgbm.Dataset(
            rows, file["labels"], weight=file["weights"], init_score=file["start"]
        )
    splits = [(np.flatnonzero(folds != f), np.flatnonzero(folds == f)) for f in np.unique(folds)]
    count = 1
    if len(splits) > 1:
        (losses, _) = lightgbm.cv(parameters, data, _MOST_TREES, folds=splits).values()
        count = int(np.argmin(np.array(losses))) + 1
    booster = lightgbm.train(parameters, data, count)
    trees = _flattened([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]])
    own = np.array(booster.predict(rows, raw_score=True))
    np.savez(folder / "fitted.npz", own=own, **trees.arrays("trees"))


def _flattened(structures: list[dict[str, Any]]) -> Trees:
    nodes: list[tuple[int, float, int, int, float]] = []

    def add(node: dict[str, Any]) -> int:
        if "leaf_value" in node:
            nodes.append((0, 0.0, len(nodes), len(nodes), node["leaf_value"]))
        else:
            left, right = add(node["left_child"]), add(node["right_child"])
            nodes.append((node["split_feature"], node["threshold"], left, right, 0.0))
        return len(nodes) - 1

    roots = np.array([add(structure) for structure in structures])
    return Trees(roots, *map(np.array, zip(*nodes, strict=True)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
