"""Fits the probes on the perplexity model's rows."""

from collections.abc import Sequence

import numpy as np

from seamline.arrays import Floats
from seamline.detect.network import Network
from seamline.families import FAMILIES
from seamline.training import mixtures, networks
from seamline.training.corpus import Text

_DESIGN = networks.Design([(1, 96), (3, 64), (1, 2)], networks.sentence_loss, 7, 2e-3, 5.0, 0.2)
_FEWEST_WORDS = 25

Read = Sequence[tuple[Text, Floats]]


def authorship(read: Read) -> Network:
    return networks.fit(_DESIGN, [rows for _, rows in read], [text.machine for text, _ in read])


def family(read: Read) -> Network:
    texts, pooled = [], []
    for text, rows in read:
        weights = (text.words + 1) * text.machine
        if text.family in FAMILIES and weights.sum() >= _FEWEST_WORDS:
            texts.append(text)
            pooled.append(weights @ rows / weights.sum())
    means = np.array(pooled, np.float32).reshape(-1, read[0][1].shape[1])
    return mixtures.fit(means, texts, shrinkage=1.5)
