"""What each view says of a text, laid out as the heads read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from seamline.arrays import Floats, Ints
from seamline.detect.decoder import Decoding
from seamline.detect.format2.views import FAMILY_COLUMNS, TOPOLOGY_COLUMNS
from seamline.features import ngrams, surprisal
from seamline.features.network import Network
from seamline.features.ngram_heads import NgramHeads
from seamline.text.document import count_words

ENCODER, NGRAMS, STATES = "encoder", "n-grams", "hidden states"
SURPRISAL, TOPOLOGY = "surprisal", "topology"

# How many sentences on each side make up "the text around here".
_SURROUNDINGS = 8


@dataclass(frozen=True)
class Probes:
    """On the perplexity model's rows: for machine text and a switch to it, and for each family."""

    authorship: Network
    family: Network


@dataclass(frozen=True)
class Evidence:
    """Every sequence has one entry or row for each sentence. The keys are the views' names."""

    words: Ints
    hashes: Sequence[Ints]
    opinions: dict[str, Floats]
    """A score for machine text."""
    switches: dict[str, Floats]
    """A score for machine text starting here."""
    measures: dict[str, Floats]
    """Columns that are no opinion by themselves."""
    families: dict[str, Floats]
    """Logits for each family, or for each of several ways in which each family writes."""

    @classmethod
    def gather(
        cls,
        sentences: Sequence[str],
        ngram_heads: NgramHeads,
        encoder: Floats,
        perplexity: Floats | None = None,
        probes: Probes | None = None,
    ) -> "Evidence":
        encoder = encoder.astype(np.float32)
        hashes = [ngrams.hashes(sentence) for sentence in sentences]
        opinions = {
            ENCODER: encoder[:, 0],
            NGRAMS: np.array([ngram_heads.opinions([keys])["machine"] for keys in hashes]),
        }
        switches, families = {ENCODER: encoder[:, 1]}, {ENCODER: encoder[:, FAMILY_COLUMNS]}
        measures: dict[str, Floats] = {}
        if probes and perplexity is not None:
            opinions[STATES], switches[STATES] = probes.authorship(perplexity).T
            families[STATES] = probes.family(perplexity)
            measures[SURPRISAL] = perplexity[:, : len(surprisal.NAMES)].astype(np.float32)
        if encoder[:, TOPOLOGY_COLUMNS].size:
            measures[TOPOLOGY] = np.log1p(encoder[:, TOPOLOGY_COLUMNS])
        words = np.array([count_words(sentence) for sentence in sentences])
        return cls(words, hashes, opinions, switches, measures, families)

    def sentence_features(self) -> Floats:
        """An author's style shifts all of a text's scores, so their local means go in too."""
        count = len(self.words)
        index = np.arange(count)
        opinions = list(self.opinions.values())
        weighted = np.column_stack([*opinions, np.ones(count)]) * (self.words[:, None] + 1)
        totals = np.vstack([np.zeros(weighted.shape[1]), weighted.cumsum(axis=0)])
        before = totals[index] - totals[(index - _SURROUNDINGS).clip(min=0)]
        after = totals[(index + _SURROUNDINGS).clip(max=count)] - totals[index]
        means = [side[:, :-1] / (side[:, -1:] + 10) for side in (before, after)]
        # The first sentence has nothing to switch from, and no context to be surprising in.
        details = [np.zeros((count, 0)), *self.switches.values(), *self.measures.values()]
        later = np.column_stack(details) * (index > 0)[:, None]
        places = [np.log1p(self.words), index == 0, index == count - 1]
        return np.column_stack([*opinions, *means, later, *places])

    def text_features(self, decoding: Decoding, ngram_heads: NgramHeads) -> tuple[Floats, Floats]:
        """Of the suspected part, taken whole: scores that rise with machine text, and measures."""
        weights = decoding.machine * (self.words + 1) + 1e-9
        scores = [np.arcsinh(decoding.log_odds / 4)]
        scores += [np.average(column, weights=weights) for column in self.opinions.values()]
        chosen = list(compress(self.hashes, decoding.labels))
        scores.append(ngram_heads.opinions(chosen)["machine"])
        # The heads are fitted on suspected parts of up to about 300 words.
        size = min(np.log1p(weights.sum()), 5.7)
        measures = [np.average(m, axis=0, weights=weights) for m in self.measures.values()]
        return np.array(scores), np.concatenate([[size, decoding.machine.mean()], *measures])
