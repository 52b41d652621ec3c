"""A linear-chain CRF over a text's sentences, whose states are human, edited and machine.

A sentence has a score for each state but human, and one for each switch that could come just before
it. A labelling scores their sum, so "all human" scores 0, and its probability is proportional to
the exponential of that. A text starts as if a person had written what came before it.
"""

from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from seamline.arrays import Floats, Ints, softmax
from seamline.states import EDITED, HUMAN, MACHINE, STATES

SWITCHES = tuple(permutations(range(len(STATES)), 2))
SCORES = ("edited", "machine", *(f"{STATES[was]} to {STATES[now]}" for was, now in SWITCHES))

_EYE = np.eye(len(STATES))
# [score, state before, state]: the steps that each score counts towards.
_STEPS = np.array(
    [np.tile(_EYE[state], (len(STATES), 1)) for state in (EDITED, MACHINE)]
    + [np.outer(_EYE[was], _EYE[now]) for was, now in SWITCHES]
)
_STAY = np.where(_EYE, 0, -np.inf)
# A text of more sentences has more places for a switch, but is no likelier to have one.
_UNCROWDED = 12


@dataclass(frozen=True)
class Decoding:
    """`onsets`, `machine` and `labels` suppose that there is some machine text."""

    log_odds: float
    """That there is."""
    onsets: Floats
    """The probability that each sentence is the first machine one."""
    machine: Floats
    """The probability that each sentence is machine text."""
    labels: list[bool]
    """The machine sentences of the likeliest labelling that starts at the likeliest onset."""
    edited: Floats
    """The probability that each sentence is a person's, reworded by a model."""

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
    """`scores` has a row of `SCORES` for each sentence."""
    (steps,) = _steps(scores[None], np.array([len(scores)]))
    no_machine = np.where(_EYE[MACHINE], -np.inf, steps)
    behind, behind_unmarked = _forward(np.stack([steps, no_machine]))
    ahead, best = (_backward(steps[None], combine)[0] for combine in (np.logaddexp, np.maximum))
    first_here = np.logaddexp.reduce(behind_unmarked[:-1] + steps[..., MACHINE], axis=1)
    first_here += ahead[:, MACHINE]
    with_machine = np.logaddexp.reduce(first_here)
    without = np.logaddexp.reduce(behind_unmarked[-1])

    path = [HUMAN] * int(first_here.argmax()) + [MACHINE]
    for i in range(len(path), len(scores)):
        path.append(int((steps[i, path[-1]] + best[i]).argmax()))
    through = behind[1:] + ahead
    return Decoding(
        float(with_machine - without),
        softmax(first_here),
        np.exp(through[:, MACHINE] - with_machine).clip(max=1),
        [state == MACHINE for state in path],
        np.exp(through[:, EDITED] - np.logaddexp(with_machine, without)),
    )


def loss(scores: Floats, states: Ints, lengths: Ints) -> tuple[Floats, Floats]:
    """Each text's negative log-probability of its true `states`, and the gradient of that.

    Both arguments are padded to [text, sentence], and `lengths` counts the real sentences.
    """
    steps = _steps(scores, lengths)
    behind, ahead = _forward(steps), _backward(steps, np.logaddexp)
    total = np.logaddexp.reduce(behind[:, -1], axis=1)
    taken = np.exp(behind[:, :-1, :, None] + steps + ahead[:, :, None] - total[:, None, None, None])
    earlier = np.pad(states, ((0, 0), (1, 0)), constant_values=HUMAN)[:, :-1]
    real = (np.arange(states.shape[1]) < lengths[:, None])[..., None, None]
    true = _EYE[earlier][..., None] * _EYE[states][..., None, :] * real
    gradient = np.einsum("tsij,kij->tsk", taken * real - true, _STEPS)
    return total - np.where(true, steps, 0).sum(axis=(1, 2, 3)), gradient


def _steps(scores: Floats, lengths: Ints) -> Floats:
    """[text, sentence, state before, state]"""
    place = np.arange(scores.shape[1])
    crowding = np.log(np.maximum(lengths / _UNCROWDED, 1))[:, None] * (place > 0)
    steps = np.tensordot(scores.astype(float), _STEPS, 1) - crowding[..., None, None] * (1 - _EYE)
    return np.where((place < lengths[:, None])[..., None, None], steps, _STAY)


def _forward(steps: Floats) -> Floats:
    """[text, n, state]: the log-sum over the first n sentences' labellings that end in it."""
    table = np.empty((len(steps), steps.shape[1] + 1, len(STATES)))
    table[:, 0] = _STAY[HUMAN]
    for i in range(steps.shape[1]):
        table[:, i + 1] = np.logaddexp.reduce(table[:, i, :, None] + steps[:, i], axis=1)
    return table


def _backward(steps: Floats, combine: np.ufunc) -> Floats:
    """[text, sentence, state]: the scores of all that may follow the sentence, combined."""
    table = np.zeros(steps.shape[:3])
    for i in range(steps.shape[1] - 1, 0, -1):
        table[:, i - 1] = combine.reduce(steps[:, i] + table[:, i, None], axis=2)
    return table
