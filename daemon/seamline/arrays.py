"""Array types and the small functions that several layers share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(logits / 2)) / 2
    return chances


def softmax(logits: Floats) -> Floats:
    weights: Floats = np.exp(logits - np.logaddexp.reduce(logits))
    return weights
