"""The onset decoder: a chain of two states, human and machine, over any number of sentences.

Each sentence has three scores: for being machine text, for a switch to the machine just before it,
and for a switch back just before it. A labelling scores their sum, so "all human" scores 0, and
its probability is proportional to the exponential of that.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from seamline.arrays import Floats, softmax

# The scores are fitted on texts of up to this many sentences.
_FITTED_SENTENCES = 12


@dataclass(frozen=True)
class Decoding:
    """All but `log_odds` supposes that there is some machine text."""

    log_odds: float
    onsets: Floats
    """The probability that each sentence is the first machine one."""
    machine: Floats
    """The probability that each sentence is machine text."""
    labels: list[bool]
    """The likeliest labelling that starts at the likeliest onset."""

    @property
    def onset(self) -> int:
        return int(self.onsets.argmax())

    def sharpened(self, sharpness: float) -> "Decoding":
        """With the onset's probabilities drawn apart or, below 1, together."""
        return replace(self, onsets=softmax(sharpness * np.log(self.onsets + 1e-300)))

    def onset_range(self, mass: float = 0.9) -> tuple[int, int]:
        """The shortest run of sentences around the onset that holds `mass` of the probability."""
        below = np.concatenate([[0], np.cumsum(self.onsets)])
        firsts = np.arange(self.onset + 1)
        lasts = np.maximum(np.searchsorted(below, below[firsts] + mass) - 1, self.onset)
        widths = np.where(lasts < len(self.onsets), lasts - firsts, len(below))
        first = int(
            np.lexsort((below[firsts] - below[(lasts + 1).clip(max=len(below) - 1)], widths))[0]
        )
        return first, int(lasts[first])


def decode(scores: Floats) -> Decoding:
    count = len(scores)
    machine, on, off = scores.astype(np.float64).T
    # A longer text has more places for a switch, but is no likelier to have one.
    crowding = math.log(max(count / _FITTED_SENTENCES, 1))
    on, off = on - crowding * (np.arange(count) > 0), off - crowding

    # ahead[i, state] sums over what may follow sentence i; best[i, state] takes the highest.
    ahead, best = np.zeros((count, 2)), np.zeros((count, 2))
    for i in range(count - 1, 0, -1):
        for table, combine in ((ahead, np.logaddexp), (best, max)):
            stay_human, be_machine = table[i, 0], table[i, 1] + machine[i]
            table[i - 1] = (
                combine(stay_human, be_machine + on[i]),
                combine(stay_human + off[i], be_machine),
            )
    first_here = on + machine + ahead[:, 1]
    log_odds = float(np.logaddexp.reduce(first_here))

    behind, as_human, as_machine = np.empty(count), 0.0, -math.inf
    for i in range(count):
        as_human, as_machine = (
            np.logaddexp(as_human, as_machine + off[i]),
            np.logaddexp(as_human + on[i], as_machine) + machine[i],
        )
        behind[i] = as_machine

    labels = [False] * int(first_here.argmax()) + [True]
    for i in range(len(labels), count):
        switch = -off[i] if labels[-1] else on[i]
        labels.append(bool(best[i, 1] + machine[i] + switch > best[i, 0]))
    marginals = np.exp(behind + ahead[:, 1] - log_odds).clip(max=1)
    return Decoding(log_odds, softmax(first_here), marginals, labels)
