"""The view of a perplexity model that is cut near its middle, with small networks on its states."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np

from seamline.arrays import Floats
from seamline.backbones import causal_loading
from seamline.backbones.causal import CausalSpec
from seamline.backbones.runtimes import Runtime
from seamline.features import columns, hidden_states
from seamline.features.columns import FAMILY_SCORES, STATES, SURPRISAL, Rows
from seamline.features.hidden_states import sentence_means
from seamline.features.network import Network
from seamline.features.views import Tokens

OPINIONS = ("edited", "machine", "passage edited", "passage machine")
"""Log-odds against a person. The last two are fitted to be averaged over a passage."""
SWITCHES = ("switch", "switch back")
OPENING_TOKENS = 4
LARGEST_STATE = 12.7
"""Training stores states in 8 bits, which clips them to this size. A check clips them alike."""


@dataclass(frozen=True)
class Probe:
    tokens: Network
    """From a token's states to features, whose means describe a sentence."""
    opinions: Network
    switches: Network
    """From the features of a sentence, of its opening, and of the sentence before it."""
    families: Network
    """From a sentence's mean states."""
    exit: Network
    """The early exit: the surprisal and entropy that the whole model would give each token."""

    def read(self, states: Floats, lengths: Sequence[int]) -> Rows:
        states = states.clip(-LARGEST_STATE, LARGEST_STATE)
        features = np.maximum(self.tokens(states), 0)
        means = sentence_means(features, lengths)
        openings = sentence_means(features, lengths, OPENING_TOKENS)
        before = np.vstack([np.zeros_like(means[0]), means[:-1]])
        switches = self.switches(np.hstack([means, openings, before]))
        found = {
            **dict(zip(OPINIONS, self.opinions(means).T, strict=True)),
            **dict(zip(SWITCHES, switches.T, strict=True)),
            FAMILY_SCORES: self.families(sentence_means(states, lengths)),
        }
        surprisal = surprisal_columns(self.exit(states).clip(min=0), lengths)
        return columns.rows(columns.of_view(STATES, found) | surprisal)

    def arrays(self, name: str = "probe") -> dict[str, Floats]:
        parts = (network.arrays(f"{name}.{part}") for part, network in vars(self).items())
        return {key: array for part in parts for key, array in part.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats], name: str = "probe") -> "Probe":
        return cls(*(Network.from_arrays(arrays, f"{name}.{part.name}") for part in fields(cls)))


def surprisal_columns(tokens: Floats, lengths: Sequence[int]) -> dict[str, Floats]:
    """From each token's surprisal and entropy, in nats.

    The mean and deviation are the RoFT paper's perplexity features. Entropy minus surprisal is the
    numerator of Fast-DetectGPT's criterion.
    """
    surprisal, entropy = sentence_means(tokens, lengths).T
    squares = sentence_means(tokens[:, 0] ** 2, lengths)
    found = {
        "mean": surprisal,
        "deviation": np.sqrt((squares - surprisal**2).clip(min=0)),
        "opening": sentence_means(tokens[:, 0], lengths, OPENING_TOKENS),
        "below entropy": entropy - surprisal,
    }
    return columns.of_view(SURPRISAL, found)


class ProbeView:
    name = "perplexity model"
    reach = hidden_states.REACH

    def __init__(self, spec: CausalSpec, runtime: Runtime, probe: Probe) -> None:
        self._tokenizer, self._probe = causal_loading.tokenizer(spec), probe
        self.model = causal_loading.cut(spec, runtime)

    def tokenize(self, sentences: Sequence[str]) -> list[list[int]]:
        return causal_loading.tokenize(self._tokenizer, sentences)

    def read(self, window: Tokens) -> Rows:
        states = self.model.states([token for tokens in window for token in tokens])
        return self._probe.read(hidden_states.by_token(states), [*map(len, window)])
