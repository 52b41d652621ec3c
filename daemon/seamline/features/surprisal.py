"""How predictable each sentence is to a causal language model.

The mean and deviation of surprisal are the RoFT paper's perplexity features. Entropy minus
surprisal is the numerator of Fast-DetectGPT's criterion.
"""

from collections.abc import Sequence

import numpy as np

from seamline.arrays import Floats

NAMES = (
    "mean surprisal",
    "deviation of surprisal",
    "highest surprisal",
    "surprisal of the opening tokens",
    "mean entropy",
    "deviation of entropy",
    "entropy minus surprisal",
    "mean log rank",
    "share ranked first",
    "share outside the top 10",
    "share outside the top 100",
    "log tokens",
)


def sentence_statistics(tokens: Floats, lengths: Sequence[int]) -> Floats:
    """A row of `NAMES` for each sentence, from the statistics of all tokens but the first."""
    # The first token has no context, so its surprisal says nothing about the author.
    parts = np.split(tokens, np.cumsum(lengths)[:-1] - 1)
    rows = np.zeros((len(lengths), len(NAMES)), np.float32)
    for row, part in zip(rows, parts, strict=True):
        if len(part):
            surprisal, entropy, rank = part.T
            row[:] = (
                surprisal.mean(),
                surprisal.std(),
                surprisal.max(),
                surprisal[:3].mean(),
                entropy.mean(),
                entropy.std(),
                (entropy - surprisal).mean(),
                np.log1p(rank).mean(),
                (rank == 0).mean(),
                (rank >= 10).mean(),
                (rank >= 100).mean(),
                np.log(len(part)),
            )
    return rows
