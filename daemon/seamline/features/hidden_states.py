"""A perplexity model's hidden states, as the probe reads them."""

from collections.abc import Sequence

import numpy as np

from seamline.arrays import Floats
from seamline.backbones.windows import Reach

REACH = Reach(size=420, before=36, after=0)


def by_token(states: Floats) -> Floats:
    """From [layer, token, width] to [token, layer * width]."""
    # A few tokens have states many times the usual size, and would be all that a plain mean shows.
    sizes = np.sqrt(np.einsum("ltw,ltw->lt", states, states) / states.shape[2] + 1e-6)
    return np.hstack(list(states / sizes[:, :, None]))


def sentence_means(tokens: Floats, lengths: Sequence[int], most: int | None = None) -> Floats:
    """Of each sentence's tokens, or of the first `most` of them."""
    parts = np.split(tokens, np.cumsum(lengths)[:-1])
    return np.stack([part[:most].mean(axis=0) for part in parts])
