"""Human texts of every length, cut from and joined of those that the views have read."""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from seamline.arrays import Floats
from seamline.detect.evidence import Evidence
from seamline.training.tagger import Seen

_JOINED_TEXTS = 120


def openings(seen: Sequence[Seen], words: int) -> list[Seen]:
    """The fewest sentences that reach that many words, of each text that comes near them."""
    found = []
    for text, whole in seen:
        if whole.words.sum() >= 0.7 * words:
            end = int(whole.words.cumsum().searchsorted(words)) + 1
            columns = {name: column[:end] for name, column in whole.columns.items()}
            cut = whole.sentences[:end], whole.words[:end], whole.hashes[:end]
            found.append((text.cut(0, end), Evidence(*cut, columns, {})))
    return found


def joined(seen: Sequence[Seen], words: int) -> list[Evidence]:
    """Each keeps to one source, since a steady style adds up and a mixture does not."""
    by_source = defaultdict(list)
    for text, evidence in seen:
        by_source[text.source].append(evidence)
    rng, found = random.Random(words), []
    for text, _ in rng.sample(seen, min(_JOINED_TEXTS, len(seen))):
        parts = rng.sample(by_source[text.source], len(by_source[text.source]))
        parts = parts[: int(np.cumsum([p.words.sum() for p in parts]).searchsorted(words)) + 1]
        columns = {
            name: np.concatenate([_mended(part, name) for part in parts])
            for name in parts[0].columns
        }
        sentences = [sentence for part in parts for sentence in part.sentences]
        hashes = [keys for part in parts for keys in part.hashes]
        found.append(
            Evidence(sentences, np.concatenate([p.words for p in parts]), hashes, columns, {})
        )
    return found


def _mended(part: Evidence, name: str) -> Floats:
    """A text's first sentence was read with no context, so it cannot stand in the middle."""
    column = part.columns[name]
    return np.concatenate([[column.mean()], column[1:]])
