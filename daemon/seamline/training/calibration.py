"""Sets thresholds and probabilities on the calibration split."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.linear_model import LogisticRegression

from seamline.arrays import Floats
from seamline.detect.calibration import Calibration, Thresholds, family_probabilities
from seamline.detect.heads import Evidence, Heads
from seamline.detect.ngram_heads import NgramHeads
from seamline.errors import SeamlineError
from seamline.features.ngrams import hashes
from seamline.limits import MIN_WORDS
from seamline.profiles.manifest import FalseAlarms
from seamline.progress import track
from seamline.text.document import count_words
from seamline.training.corpus import Text
from seamline.training.examples import distinct_runs

# Under the 1% that is promised, since a threshold set on a sample is itself uncertain.
FLAG_RATE = 0.006
DOUBT_RATE = 0.08
RIGHT_WHEN_NAMED = 0.92

# The corpus's human texts seldom pass the first length, so those of the others are made by joining.
_LENGTHS = (600, 2000, 6000)
_JOINED_TEXTS = 300


def calibrate(
    heads: Heads,
    ngram_heads: NgramHeads,
    human: Sequence[Evidence],
    generated: Sequence[Evidence],
    texts: Sequence[Text],
) -> tuple[Calibration, FalseAlarms]:
    def scores(evidence: Sequence[Evidence], label: str) -> Floats:
        return np.array([heads.judge(text, ngram_heads)[0] for text in track(evidence, label)])

    by_length = [scores(human, "Scoring human texts")]
    by_length += [scores(_joined(human, n), f"Scoring {n:,} human words") for n in _LENGTHS[1:]]
    flag, doubt = (_thresholds(by_length, rate) for rate in (FLAG_RATE, DOUBT_RATE))

    both = np.concatenate([by_length[0], scores(generated, "Scoring generated texts")])
    curve = LogisticRegression(class_weight="balanced")
    curve.fit(both[:, None], np.arange(len(both)) >= len(human))
    slope, intercept = float(curve.coef_[0, 0]), float(curve.intercept_[0])

    flagged = sum(s > flag.at(int(e.words.sum())) for s, e in zip(by_length[0], human, strict=True))
    return (
        Calibration(flag, doubt, slope, intercept, *_source(ngram_heads, texts)),
        FalseAlarms(int(flagged), len(human), "the human texts that the threshold was set on"),
    )


def _thresholds(by_length: Sequence[Floats], rate: float) -> Thresholds:
    scores = [np.quantile(scores, 1 - rate, method="higher") for scores in by_length]
    return Thresholds(rate, list(_LENGTHS), np.maximum.accumulate(scores).tolist())


def _joined(human: Sequence[Evidence], words: int) -> list[Evidence]:
    rng, joined = random.Random(words), []
    for _ in range(_JOINED_TEXTS):
        parts: list[Evidence] = []
        while sum(part.words.sum() for part in parts) < words:
            parts.append(rng.choice(human))
        joined.append(
            Evidence(
                np.concatenate([part.words for part in parts]),
                [keys for part in parts for keys in part.hashes],
                np.vstack([part.opinions for part in parts]),
                # A text's first switch score is not a fitted one, so it cannot stand in the middle.
                np.vstack([np.vstack([p.details.mean(axis=0), p.details[1:]]) for p in parts]),
            )
        )
    return joined


def _source(ngram_heads: NgramHeads, texts: Sequence[Text]) -> tuple[float, float]:
    """The sharpness that fits the families best, and the probability at which one is named."""
    rng, families = random.Random(0), ngram_heads.families
    runs = [run for run in distinct_runs(texts) if run.machine[0] and run.family in families]
    runs = [run.cut(0, rng.choice((4, 8, 100))) for run in runs]
    runs = [run for run in runs if count_words(" ".join(run.sentences)) >= MIN_WORDS // 2]
    if not runs:
        raise SeamlineError("bad_file", "The calibration split has no text of a known family.")
    scored = [
        (ngram_heads.family([*map(hashes, run.sentences)]), count_words(" ".join(run.sentences)))
        for run in runs
    ]
    truth = np.array([families.index(run.family) for run in runs])
    sizes = Counter(truth.tolist())
    weights = np.array([1 / sizes[family] for family in truth.tolist()])

    def probabilities(sharpness: float) -> Floats:
        return np.array([family_probabilities(*pair, sharpness) for pair in scored])

    def loss(sharpness: float) -> float:
        return float(-weights @ np.log(probabilities(sharpness)[np.arange(len(truth)), truth]))

    sharpness = float(minimize_scalar(loss, bounds=(0.1, 10), method="bounded").x)
    fitted = probabilities(sharpness)
    order = np.argsort(-fitted.max(axis=1))
    right = (fitted.argmax(axis=1) == truth)[order]
    precision = np.cumsum(right * weights[order]) / np.cumsum(weights[order])
    good = fitted.max(axis=1)[order][precision >= RIGHT_WHEN_NAMED]
    return sharpness, float(good.min(initial=1.0))
