"""Human texts of every length, from a corpus whose own are mostly of 100 to 600 words."""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from seamline.arrays import Floats
from seamline.detect.evidence import Evidence
from seamline.training.corpus import Text

SHORT, WHOLE, LONG = (60, 130), 300, (1000, 2500, 5000)
_JOINED_TEXTS = 600


def opening(text: Text, words: int) -> Text:
    """The fewest sentences that reach that many words."""
    return text.cut(0, int(np.searchsorted(text.words.cumsum(), words)) + 1)


def joined(human: Sequence[Evidence], texts: Sequence[Text], words: int) -> list[Evidence]:
    """Every other one keeps to one source, since a steady style adds up and a mixture does not."""
    by_source = defaultdict(list)
    for evidence, text in zip(human, texts, strict=True):
        by_source[text.source].append(evidence)
    rng, found = random.Random(words), []
    for number in range(min(_JOINED_TEXTS, len(human))):
        pool = by_source[rng.choice(texts).source] if number % 2 else human
        parts: list[Evidence] = []
        for part in rng.sample(pool, len(pool)):
            if sum(chosen.words.sum() for chosen in parts) < words:
                parts.append(part)
        found.append(_one_after_another(parts))
    return found


def _one_after_another(parts: Sequence[Evidence]) -> Evidence:
    def stacked(columns: list[dict[str, Floats]], mend: bool = False) -> dict[str, Floats]:
        return {
            view: np.concatenate([_mended(c[view]) if mend else c[view] for c in columns])
            for view in columns[0]
        }

    return Evidence(
        [sentence for part in parts for sentence in part.sentences],
        np.concatenate([part.words for part in parts]),
        [keys for part in parts for keys in part.hashes],
        stacked([part.opinions for part in parts]),
        stacked([part.switches for part in parts], mend=True),
        stacked([part.measures for part in parts], mend=True),
        stacked([part.families for part in parts]),
    )


def _mended(rows: Floats) -> Floats:
    """A text's first sentence was read with no context, so it cannot stand in the middle."""
    return np.concatenate([rows.mean(axis=0, keepdims=True), rows[1:]])
