"""Tells families apart by a Gaussian for each family in each source, all with one covariance.

A family writes news and stories so differently that no one direction tells it from the rest.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from seamline.arrays import Floats
from seamline.families import FAMILIES
from seamline.features.network import Network
from seamline.training.corpus import Text

_TEMPERATURE = 2.0
_FEWEST_TEXTS = 5
_ABSENT = -50


def fit(rows: Floats, texts: Sequence[Text], shrinkage: float) -> Network:
    """The outputs are [family, source], flattened.

    They are linear, so that the mean of a passage's scores is the score of its mean.
    """
    members = defaultdict(list)
    for i, text in enumerate(texts):
        members[text.family, text.source].append(i)
    cells = {cell: found for cell, found in members.items() if len(found) >= _FEWEST_TEXTS}
    width = rows.shape[1]
    sources = max(Counter(family for family, _ in cells).values(), default=1)
    kernel = np.zeros((width, len(FAMILIES), sources), np.float32)
    bias = np.full(kernel.shape[1:], _ABSENT, np.float32)
    mean, scale = np.zeros(width, np.float32), np.ones(width, np.float32)
    if cells:
        mean, scale = rows.mean(axis=0), rows.std(axis=0) + np.float32(1e-4)
        centres = np.array([rows[found].mean(axis=0) for found in cells.values()])
        within = (
            np.vstack([rows[f] - c for f, c in zip(cells.values(), centres, strict=True)]) / scale
        )
        covariance = within.T @ within / len(within) + shrinkage * np.eye(width, dtype=np.float32)
        centres = (centres - mean) / scale
        directions = np.linalg.solve(covariance, centres.T).T / _TEMPERATURE
        placed: Counter[str] = Counter()
        for (family, _), centre, direction in zip(cells, centres, directions, strict=True):
            kernel[:, FAMILIES.index(family), placed[family]] = direction
            bias[FAMILIES.index(family), placed[family]] = -centre @ direction / 2
            placed[family] += 1
    return Network(mean, scale, [(kernel.reshape(1, width, -1), bias.ravel())])
