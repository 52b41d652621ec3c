"""What the encoder studies in its second round: its own mistakes, and a teacher's opinions."""

from collections.abc import Sequence

import numpy as np

from seamline.arrays import Floats
from seamline.features import surprisal
from seamline.training import probes
from seamline.training.corpus import Text
from seamline.training.encoder import Lesson

_TAUGHT_STATISTICS = [
    surprisal.NAMES.index(name) for name in ("mean surprisal", "entropy minus surprisal")
]


def hardest(human: Sequence[Text], encoder_rows: Sequence[Floats], count: int) -> list[Text]:
    """The human texts whose two worst sentences the encoder takes most surely for a machine's."""
    doubt = [np.sort(rows[:, 0].astype(float))[-2:].mean() for rows in encoder_rows]
    return [human[i] for i in np.argsort(doubt, kind="stable")[::-1][:count]]


def taught(read: probes.Read) -> list[Lesson]:
    """Lessons from the perplexity model, which takes fifteen times as long to read as the encoder.

    They hold its surprisal, and the two scores of a probe on its hidden states. That probe was
    fitted on the other half of the texts, so its scores are opinions and not the labels again.
    """
    fitted = [
        probes.authorship([pair for pair in read if _half(pair[0]) != half] or read)
        for half in (0, 1)
    ]
    scores = [np.hstack([fitted[_half(t)](rows), rows[:, _TAUGHT_STATISTICS]]) for t, rows in read]
    stacked = np.vstack(scores)
    mean, scale = stacked.mean(axis=0), stacked.std(axis=0) + 1e-3
    return [
        Lesson(text, ((rows - mean) / scale).clip(-3, 3))
        for (text, _), rows in zip(read, scores, strict=True)
    ]


def _half(text: Text) -> int:
    return int(text.fold(101) < 50)
