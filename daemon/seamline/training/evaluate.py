"""The last stage: counts a calibrated profile's errors, for its manifest."""

from collections.abc import Sequence

import numpy as np

from seamline.detect.heads import Scorer
from seamline.features.ngram_heads import NgramHeads
from seamline.profiles.calibration import Calibration
from seamline.profiles.manifest import FalseAlarms, Misses
from seamline.training import lengths
from seamline.training.calibrate import Scored
from seamline.training.tagger import Seen

_MEASURED_ON = "human documents that no weight or threshold was set on"
_LENGTHS = (100, 300, 700)
_KINDS = {
    "a whole text": ("machine",),
    "a commissioned text, mostly told to sound human": ("commissioned",),
    "a humanized text": ("humanized",),
    "a few sentences that end a short text": ("switch",),
    "a passage in a person's document": ("insert", "spliced"),
}


def false_alarms(
    human: Sequence[Seen], scorer: Scorer, ngrams: NgramHeads, calibration: Calibration
) -> tuple[FalseAlarms, list[FalseAlarms]]:
    """On the whole documents, and on their openings of each length."""

    def count(seen: Sequence[Seen], words: int | None = None) -> FalseAlarms:
        flagged = Scored.of(seen, scorer, ngrams).margins(calibration.flag) > 0
        return FalseAlarms(int(flagged.sum()), len(seen), _MEASURED_ON, words)

    cut = {words: lengths.openings(human, words) for words in _LENGTHS}
    return count(human), [count(seen, words) for words, seen in cut.items() if seen]


def misses(generated: Scored, calibration: Calibration) -> dict[str, Misses]:
    missed, cleared = (generated.margins(t) <= 0 for t in (calibration.flag, calibration.doubt))
    tasks = [text.task for text in generated.texts]
    chosen = {kind: np.isin(tasks, names) for kind, names in _KINDS.items()}
    return {
        kind: Misses(int(these.sum()), int(missed[these].sum()), int(cleared[these].sum()))
        for kind, these in chosen.items()
        if these.any()
    }
