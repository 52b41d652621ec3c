"""What the encoder and the probe are both fitted to, for the sentences of a batch in a row."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import torch
from torch import Tensor
from torch.nn import functional

from seamline.families import FAMILIES
from seamline.states import MACHINE
from seamline.training.corpus import Text

_NO_FAMILY = -100
# A passage counts in full from this many words.
_FULL_WORDS = 80


@dataclass(frozen=True)
class Labels:
    states: Tensor
    words: Tensor
    first: Tensor
    """Whether each sentence opens its text."""
    passages: Tensor
    """The number of sentences in each run of one state."""
    family: Tensor
    """Of each run."""

    @classmethod
    def of(cls, texts: Sequence[Text]) -> "Labels":
        runs = [(t, state, len(list(run))) for t in texts for state, run in groupby(t.states)]
        return cls(
            torch.tensor([state for text in texts for state in text.states]),
            torch.cat([torch.from_numpy(text.words) for text in texts]).float() + 1,
            torch.tensor([i == 0 for text in texts for i in range(len(text.states))]),
            torch.tensor([length for _, _, length in runs]),
            torch.tensor(
                [
                    FAMILIES.index(t.family)
                    if s == MACHINE and t.family in FAMILIES
                    else _NO_FAMILY
                    for t, s, _ in runs
                ]
            ),
        )

    def by_sentence(self, log_odds: Tensor) -> Tensor:
        """`log_odds` are for edited and for machine text, against a person's."""
        return functional.cross_entropy(with_human(log_odds), self.states)

    def by_passage(self, log_odds: Tensor) -> Tensor:
        """Of each run's mean. This rewards faint clues, which only tell when they are added up."""
        means, weights = self._passage_means(log_odds)
        states = self.states[self.passages.cumsum(0) - 1]
        each = functional.cross_entropy(with_human(means), states, reduction="none")
        return each @ weights / weights.sum()

    def families(self, logits: Tensor) -> Tensor:
        means, weights = self._passage_means(logits)
        each = functional.cross_entropy(means, self.family, reduction="none")
        return each @ weights / weights.sum()

    def switches(self, logits: Tensor, back: bool = False) -> Tensor:
        """That machine text starts at a sentence or, with `back`, that it ended just before."""
        machine = self.states == MACHINE
        here = (machine != machine.roll(1)) & (machine != back)
        each = functional.binary_cross_entropy_with_logits(
            logits - 2, here.float(), reduction="none"
        )
        return 2 * (each * ~self.first).mean()

    def _passage_means(self, values: Tensor) -> tuple[Tensor, Tensor]:
        words = segment_means(self.words[:, None], self.passages)
        means = segment_means(values * self.words[:, None], self.passages) / words
        return means, (words[:, 0] * self.passages / _FULL_WORDS).clamp(max=1)


def with_human(log_odds: Tensor) -> Tensor:
    """Logits for all of `STATES`."""
    return functional.pad(log_odds, (1, 0))


def segment_means(values: Tensor, lengths: Tensor) -> Tensor:
    owners = torch.repeat_interleave(lengths)
    sums = values.new_zeros(len(lengths), values.shape[1]).index_add(0, owners, values)
    return sums / lengths[:, None].clamp(min=1)
