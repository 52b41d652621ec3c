"""Turns scores into decisions and probabilities, by values set on the calibration split."""

from dataclasses import dataclass

import numpy as np

from seamline.arrays import sigmoid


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
    onset_sharpness: float
    onset_mass: float
    """The probability that the onset's range must gather, to hold the truth nine times in ten."""
    source_sharpness: float
    source_threshold: float
    edited_threshold: float = 1.0
    """A text is called edited if more than this share of its words probably are."""

    def probability(self, score: float, words: int) -> float:
        """That there is machine text, had it been even odds beforehand."""
        # A long human text has more chances to score high, and its threshold shows by how much.
        return float(sigmoid(np.array(self.slope * (score - self.flag.at(words)) + self.intercept)))
