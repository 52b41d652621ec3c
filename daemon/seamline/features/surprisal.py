"""How predictable each sentence is to a causal language model.

The mean and deviation of surprisal are the RoFT paper's perplexity features. Entropy minus
surprisal is the numerator of Fast-DetectGPT's criterion.
"""

from collections.abc import Sequence

import numpy as np

from seamline.arrays import Floats, Ints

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


def token_statistics(logits: Floats, probabilities: Floats, targets: Ints) -> Floats:
    """Surprisal, entropy (both in nats) and rank (from 0) of each target."""
    rows = np.arange(len(targets))
    # The normaliser is read off the likeliest token, whose probability cannot underflow.
    top = logits.argmax(axis=1)
    normaliser = logits[rows, top] - np.log(probabilities[rows, top])
    chosen = logits[rows, targets]
    expected = np.einsum("tv,tv->t", logits, probabilities)
    ranks = [np.count_nonzero(row > value) for row, value in zip(logits, chosen, strict=True)]
    return np.stack([normaliser - chosen, normaliser - expected, ranks], axis=1)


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
