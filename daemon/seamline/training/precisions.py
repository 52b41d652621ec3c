"""Compares each precision of the perplexity model with full precision, on calibration texts."""

from collections.abc import Sequence

import numpy as np

from seamline.arrays import Floats
from seamline.backbones.runtimes import FULL
from seamline.detect.heads import Scorer
from seamline.features.columns import SURPRISAL
from seamline.profiles.calibration import Calibration
from seamline.profiles.manifest import Precision
from seamline.states import HUMAN
from seamline.training import extract
from seamline.training.calibrate import Scored
from seamline.training.corpus import Text
from seamline.training.views import Views

# A precision is offered if this share of its verdicts are those of full precision.
SAME_VERDICTS = 0.95


def compare(
    views: Views,
    texts: Sequence[Text],
    scorer: Scorer,
    calibration: Calibration,
    human_margins: Floats,
) -> dict[str, Precision]:
    """`human_margins` are by how much the texts that the threshold was set on exceed it."""
    if not views.perplexity:
        return {}
    possible, fitted_in = (
        extract.runnable(views.perplexity.spec),
        views.perplexity.runtime.precision,
    )
    read = {name: views.on(runtime).see(texts, name) for name, runtime in possible.items()}
    words = [int(text.words.sum()) for text in texts]
    flag, doubt = (np.array([*map(t.at, words)]) for t in (calibration.flag, calibration.doubt))
    human = np.array([text.state == HUMAN for text in texts])
    judged = {name: Scored.of(seen, scorer, views.ngrams) for name, seen in read.items()}
    scores = {name: found.scores for name, found in judged.items()}
    surprisal = {
        name: np.concatenate([evidence.columns[f"{SURPRISAL}.mean"] for _, evidence in seen])
        for name, seen in read.items()
    }
    raised = {
        name: threshold_rise(human_margins, (own - scores[fitted_in])[human], calibration.flag.rate)
        for name, own in scores.items()
    }

    def verdicts(name: str) -> Floats:
        """From 0 to 3: human, weak evidence, mixed, machine."""
        score = scores[name] - raised[name]
        throughout = np.array([all(decoding.labels) for decoding in judged[name].decodings])
        found: Floats = np.where(score > flag, 2.0 + throughout, score > doubt)
        return found

    def measured(name: str) -> Precision:
        same = float(np.mean(verdicts(name) == verdicts(FULL)))
        shown = (verdicts(name) > 0) & (verdicts(FULL) > 0)
        pairs = zip(judged[name].decodings, judged[FULL].decodings, strict=True)
        onsets = np.array([own.onset == full.onset for own, full in pairs])[shown]
        return Precision(
            offered=name == fitted_in or same >= SAME_VERDICTS,
            threshold_rise=raised[name],
            texts=len(texts),
            same_verdict=round(same, 3),
            same_onset=round(float(onsets.mean()), 3) if shown.any() else None,
            human_flagged=int((verdicts(name)[human] >= 2).sum()),
            score_error=round(float(np.abs(scores[name] - scores[FULL]).mean()), 3),
            surprisal_error=round(float(np.abs(surprisal[name] - surprisal[FULL]).mean()), 3),
        )

    return {name: measured(name) for name in read}


def threshold_rise(margins: Floats, differences: Floats, rate: float) -> float:
    """The rise that keeps false alarms at `rate` when scores shift by `differences`.

    A hundred texts are too few to set such a threshold anew, but enough to show how scores move.
    """
    moved = (margins[:, None] + differences).ravel()
    before, after = (np.quantile(s, 1 - rate, method="inverted_cdf") for s in (margins, moved))
    return round(max(float(after - before), 0), 3)
