"""Scores each sentence as human, edited or machine, from the views' columns around it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from seamline.arrays import Floats
from seamline.detect.evidence import Evidence
from seamline.features.network import Network

# In sentences: about a paragraph, and about a page.
_SURROUNDINGS = (4, 12)
# A mean over few words is drawn towards zero, as if there were this many neutral ones too.
_NEUTRAL_WORDS = 10


@dataclass(frozen=True)
class Named:
    """A network, and the names of its inputs."""

    inputs: tuple[str, ...]
    network: Network

    def matrix(self, features: Mapping[str, Floats | float]) -> Floats:
        return np.column_stack([features[name] for name in self.inputs])

    def __call__(self, features: Mapping[str, Floats | float]) -> Floats:
        return self.network(self.matrix(features))

    def arrays(self, name: str) -> dict[str, Any]:
        return {f"{name}.inputs": np.array(self.inputs), **self.network.arrays(name)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], name: str) -> "Named":
        return cls(tuple(arrays[f"{name}.inputs"].tolist()), Network.from_arrays(arrays, name))


def features(evidence: Evidence) -> dict[str, Floats]:
    """The tagger's inputs. An author's style shifts all of a text's scores, so means go in too."""
    count, opinions = len(evidence.words), evidence.opinions
    index = np.arange(count)
    # The first sentence has nothing to switch from, and no context to be surprising in.
    found = {name: column * (index > 0) for name, column in evidence.columns.items()} | opinions
    weighted = np.column_stack([*opinions.values(), np.ones(count)]) * (evidence.words[:, None] + 1)
    totals = np.vstack([np.zeros(weighted.shape[1]), weighted.cumsum(axis=0)])
    stretches = {"whole": totals[[count] * count]}
    for reach in _SURROUNDINGS:
        stretches[f"{reach} before"] = totals[index] - totals[(index - reach).clip(min=0)]
        stretches[f"{reach} from here"] = totals[(index + reach).clip(max=count)] - totals[index]
    for where, sums in stretches.items():
        means = sums[:, :-1] / (sums[:, -1:] + _NEUTRAL_WORDS)
        found |= {f"{name}, {where}": mean for name, mean in zip(opinions, means.T, strict=True)}
    return found | {
        "words": np.log1p(evidence.words),
        "first": 1.0 * (index == 0),
        "last": 1.0 * (index == count - 1),
    }
