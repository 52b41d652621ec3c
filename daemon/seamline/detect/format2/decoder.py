"""The onset decoder: a chain of two states, human and machine, over any number of sentences.

Each sentence has three scores: for being machine text, for a switch to the machine just before it,
and for a switch back just before it. A labelling scores their sum, so "all human" scores 0, and
its probability is proportional to the exponential of that.
"""

import math

import numpy as np

from seamline.arrays import Floats, softmax
from seamline.detect.decoder import Decoding

# The scores are fitted on texts of up to this many sentences.
_FITTED_SENTENCES = 12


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
    return Decoding(log_odds, softmax(first_here), marginals, labels, np.zeros(count))
