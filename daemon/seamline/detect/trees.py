"""Evaluates boosted trees that LightGBM fitted.

The daemon never imports LightGBM: its OpenMP runtime and torch's crash in one process on macOS.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from seamline.arrays import Floats, Ints


@dataclass(frozen=True)
class Trees:
    """All but `roots` have an entry a node. A leaf is both of its own children."""

    roots: Ints
    feature: Ints
    threshold: Floats
    left: Ints
    right: Ints
    value: Floats

    def __call__(self, rows: Floats) -> Floats:
        """The sum of the trees' outputs for each row."""
        nodes = np.tile(self.roots, (len(rows), 1))
        while (self.left[nodes] != nodes).any():
            values = np.take_along_axis(rows, self.feature[nodes], axis=1)
            nodes = np.where(values <= self.threshold[nodes], self.left[nodes], self.right[nodes])
        # A comparison with NaN would pick a branch, and hide that a view has failed.
        return np.where(np.isnan(rows).any(axis=1), np.nan, self.value[nodes].sum(axis=1))

    def arrays(self, name: str) -> dict[str, Any]:
        return {f"{name}.{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], name: str) -> "Trees":
        return cls(*(arrays[f"{name}.{field.name}"] for field in fields(cls)))
