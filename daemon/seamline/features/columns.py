"""What the views give: a row for each sentence, whose columns are read by name.

A name is that of the view, a full stop, and what the column holds, as in `encoder.machine`.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seamline.arrays import Floats

Rows = NDArray[Any]
"""A structured array."""

ENCODER, NGRAMS, STATES = "encoder", "ngrams", "states"
SURPRISAL, TOPOLOGY = "surprisal", "topology"
FAMILY_SCORES = "families"
"""The one kind of column that is several wide."""


def rows(columns: Mapping[str, Floats]) -> Rows:
    layout = [(name, np.float32, column.shape[1:]) for name, column in columns.items()]
    table = np.empty(len(next(iter(columns.values()))), layout)
    for name, column in columns.items():
        table[name] = column
    return table


def columns(*tables: Rows) -> dict[str, Floats]:
    return {name: table[name] for table in tables for name in table.dtype.names or ()}


def of_view(view: str, found: Mapping[str, Floats]) -> dict[str, Floats]:
    return {f"{view}.{name}": column for name, column in found.items()}


def view_of(name: str) -> str:
    return name.partition(".")[0]
