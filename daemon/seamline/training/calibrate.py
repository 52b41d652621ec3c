"""The sixth stage: sets thresholds and probabilities on the calibration split."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.linear_model import LogisticRegression

from seamline.arrays import Floats
from seamline.detect.decoder import Decoding
from seamline.detect.heads import Scorer, edited_share
from seamline.features.ngram_heads import NgramHeads
from seamline.profiles.calibration import Calibration, Thresholds
from seamline.training import lengths
from seamline.training.corpus import Text
from seamline.training.tagger import Seen

# Each is under the rate that is aimed at, since a threshold set on a sample is itself uncertain.
FLAG_RATE, DOUBT_RATE, EDITED_RATE = 0.003, 0.05, 0.015
RANGE_HOLDS = 0.92
# No kind of writer, of those with enough texts to tell, is flagged more often than this.
_WORST_SOURCE, _FEWEST_OF_A_SOURCE = 0.02, 25
_LEAST_EDITED = 0.15
_CUT, _JOINED = (60, 130, 300, 700), (2000, 5000)


@dataclass(frozen=True)
class Scored:
    texts: list[Text]
    scores: Floats
    decodings: list[Decoding]
    edited: Floats

    @classmethod
    def of(cls, seen: Sequence[Seen], scorer: Scorer, ngrams: NgramHeads) -> "Scored":
        judged = [scorer(evidence, ngrams) for _, evidence in seen]
        decodings = [decoding for _, decoding in judged]
        edited = [edited_share(e, d) for (_, e), d in zip(seen, decodings, strict=True)]
        scores = np.array([score for score, _ in judged])
        return cls([text for text, _ in seen], scores, decodings, np.array(edited))

    def margins(self, thresholds: Thresholds) -> Floats:
        return self.scores - [thresholds.at(int(text.words.sum())) for text in self.texts]


def halves(human: Sequence[Seen]) -> tuple[list[Seen], list[Seen]]:
    """Two in three to set the thresholds on, and the rest to count false alarms on."""
    # A prime, so that these folds have nothing to do with those of the training split.
    counted = [text.fold(3) == 0 for text, _ in human]
    if all(counted) or not any(counted):
        counted = [i % 3 == 1 for i in range(len(human))]
    pairs = list(zip(human, counted, strict=True))
    return [seen for seen, kept in pairs if not kept], [seen for seen, kept in pairs if kept]


def calibrate(
    scorer: Scorer,
    ngrams: NgramHeads,
    human: Sequence[Seen],
    generated: Scored,
    naming: tuple[float, float],
    like: Calibration | None = None,
) -> tuple[Calibration, Floats]:
    """`naming` is the source's sharpness and threshold. The human texts' margins come back too.

    `like` is that of the same scorer on more texts. A few hundred cannot show how far above the
    doubt threshold the flag must lie, so that distance is taken from it.
    """
    whole = Scored.of(human, scorer, ngrams)
    cut = {words: Scored.of(lengths.openings(human, words), scorer, ngrams) for words in _CUT}
    by_length = {words: found.scores for words, found in cut.items() if found.texts}
    for words in _JOINED:
        by_length[words] = np.array([scorer(e, ngrams)[0] for e in lengths.joined(human, words)])
    doubt = _by_length(by_length)
    if like:
        rise = like.flag.scores[0] - like.doubt.scores[0]
    else:
        rise = _rise(doubt, whole, [found.margins(doubt) for found in cut.values()])
    flag = Thresholds(FLAG_RATE, doubt.words, [score + rise for score in doubt.scores])

    of_human = whole.margins(flag)
    both = np.concatenate([of_human, generated.margins(flag)])
    curve = LogisticRegression(class_weight="balanced")
    curve.fit(both[:, None], np.arange(len(both)) >= len(of_human))

    # A wholly machine text's onset is easy, and would hide a range that is too narrow for the rest.
    shown = zip(generated.texts, generated.decodings, generated.margins(doubt) > 0, strict=True)
    onsets = [(decoding, text.onset) for text, decoding, seen in shown if seen and text.onset]
    calibration = Calibration(
        flag,
        doubt,
        float(curve.coef_[0, 0]),
        float(curve.intercept_[0]),
        *_onset(onsets),
        *naming,
        max(_exceeded_by(whole.edited, EDITED_RATE), _LEAST_EDITED),
    )
    return calibration, of_human


def _by_length(scores: dict[int, Floats]) -> Thresholds:
    found = np.array([_exceeded_by(some, DOUBT_RATE) for some in scores.values()])
    # A long text holds a short one, so from a page on it is never given a lower threshold.
    long = np.array([*scores]) >= 300
    found[long] = np.maximum.accumulate(found[long])
    return Thresholds(DOUBT_RATE, [*scores], found.tolist())


def _rise(doubt: Thresholds, whole: Scored, cut: Sequence[Floats]) -> float:
    """Each length has too few texts to show so rare an event, so all lengths rise by one amount."""
    margins, by_source = whole.margins(doubt), defaultdict(list)
    for text, margin in zip(whole.texts, margins, strict=True):
        by_source[text.source].append(margin)
    return max(
        0.0,
        _exceeded_by(margins, FLAG_RATE),
        _exceeded_by(np.concatenate([margins, *cut]), FLAG_RATE),
        *(
            float(np.quantile(some, 1 - _WORST_SOURCE))
            for some in by_source.values()
            if len(some) >= _FEWEST_OF_A_SOURCE
        ),
    )


def _exceeded_by(scores: Floats, rate: float) -> float:
    return float(np.quantile(scores, 1 - rate, method="higher"))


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
