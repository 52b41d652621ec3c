"""Sets thresholds and probabilities on the calibration split."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.linear_model import LogisticRegression

from seamline.arrays import Floats
from seamline.detect.calibration import Calibration, Thresholds
from seamline.detect.decoder import Decoding
from seamline.detect.evidence import Evidence
from seamline.detect.heads import Heads
from seamline.detect.ngram_heads import NgramHeads
from seamline.progress import track
from seamline.training import lengths, source
from seamline.training.corpus import Text

# Under the 1% that is promised, since a threshold set on a sample is itself uncertain.
FLAG_RATE = 0.005
DOUBT_RATE = 0.08
# Over the nine in ten that is promised, for the same reason.
RANGE_HOLDS = 0.92


def calibrate(
    heads: Heads,
    ngrams: NgramHeads,
    human: Mapping[int, Sequence[Evidence]],
    generated: Sequence[Evidence],
    generated_texts: Sequence[Text],
) -> tuple[Calibration, Floats]:
    """`human` holds texts by their length. The whole ones' margins are returned too."""
    by_length = {
        words: np.array(
            [heads.fusion.judge(e, ngrams)[0] for e in track(texts, f"{words:,} human words")]
        )
        for words, texts in sorted(human.items())
    }
    flag, doubt = (_thresholds(by_length, rate) for rate in (FLAG_RATE, DOUBT_RATE))
    judged = [heads.fusion.judge(text, ngrams) for text in track(generated, "Generated texts")]

    def margins(scores: Floats, texts: Sequence[Evidence], thresholds: Thresholds) -> Floats:
        return np.array(
            [s - thresholds.at(e.words.sum()) for s, e in zip(scores, texts, strict=True)]
        )

    of_human = margins(by_length[lengths.WHOLE], human[lengths.WHOLE], flag)
    scores = np.array([score for score, _ in judged])
    both = np.concatenate([of_human, margins(scores, generated, flag)])
    curve = LogisticRegression(class_weight="balanced")
    curve.fit(both[:, None], np.arange(len(both)) >= len(of_human))

    # A wholly machine text's onset is easy, and would hide a range that is too narrow for the rest.
    shown = margins(scores, generated, doubt) > 0
    onsets = [
        (decoding, text.onset)
        for (_, decoding), text, is_shown in zip(judged, generated_texts, shown, strict=True)
        if is_shown and text.onset
    ]
    calibration = Calibration(
        flag,
        doubt,
        float(curve.coef_[0, 0]),
        float(curve.intercept_[0]),
        *_onset(onsets),
        *source.calibrate(heads.source, source.Cases.of(generated, generated_texts, ngrams)),
    )
    return calibration, of_human


def _thresholds(by_length: Mapping[int, Floats], rate: float) -> Thresholds:
    scores = [float(np.quantile(s, 1 - rate, method="higher")) for s in by_length.values()]
    # A long text holds a short one, so it is never given a lower threshold.
    whole = list(by_length).index(lengths.WHOLE)
    scores[whole:] = np.maximum.accumulate(scores[whole:]).tolist()
    return Thresholds(rate, list(by_length), scores)


def _onset(cases: Sequence[tuple[Decoding, int]]) -> tuple[float, float]:
    """The sharpness that fits the true onsets best, and the least mass that holds enough."""
    if not cases:
        return 1.0, RANGE_HOLDS

    def loss(sharpness: float) -> float:
        return -sum(np.log(d.sharpened(sharpness).onsets[truth] + 1e-9) for d, truth in cases)

    sharpness = float(minimize_scalar(loss, bounds=(0.3, 2), method="bounded").x)
    sharpened = [(decoding.sharpened(sharpness), truth) for decoding, truth in cases]
    for mass in np.arange(50, 100) / 100:
        ranges = [(*decoding.onset_range(mass), truth) for decoding, truth in sharpened]
        if np.mean([first <= truth <= last for first, last, truth in ranges]) >= RANGE_HOLDS:
            break
    return sharpness, float(mass)
