"""One vector a sentence from a model's hidden states."""

from collections.abc import Sequence

import numpy as np

from seamline.arrays import Floats


def sentence_means(states: Floats, lengths: Sequence[int]) -> Floats:
    """From [layer, token, width] to [sentence, layer * width]."""
    # A few tokens have states many times the usual size, and would be all that a plain mean shows.
    states = states / np.sqrt(np.mean(states**2, axis=2, keepdims=True) + 1e-6)
    parts = np.split(states, np.cumsum(lengths)[:-1], axis=1)
    return np.stack([part.mean(axis=1).ravel() for part in parts])
