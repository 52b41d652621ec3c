"""Turns scores into decisions and probabilities, by values set on the calibration split."""

from dataclasses import dataclass

import numpy as np

from seamline.arrays import Floats, sigmoid, softmax


@dataclass(frozen=True)
class Thresholds:
    """The score that `rate` of human texts exceed, for texts of each length in `words`."""

    rate: float
    words: list[int]
    scores: list[float]

    def at(self, words: int) -> float:
        return float(np.interp(np.log(words), np.log(self.words), self.scores))


@dataclass(frozen=True)
class Calibration:
    flag: Thresholds
    doubt: Thresholds
    """Between this and `flag` the evidence is called weak."""
    slope: float
    intercept: float
    source_sharpness: float
    source_threshold: float

    def probability(self, score: float, words: int) -> float:
        """That there is machine text, had it been even odds beforehand."""
        # A long human text has more chances to score high, and its threshold shows by how much.
        score -= self.flag.at(words) - self.flag.scores[0]
        return float(sigmoid(np.array(self.slope * score + self.intercept)))


def family_probabilities(scores: Floats, words: int, sharpness: float) -> Floats:
    # Scores come from a vector of length one, so they do not grow with the evidence by themselves.
    return softmax(scores * sharpness * min(words, 300) ** 0.25)
