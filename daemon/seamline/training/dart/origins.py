"""Fits the deep check's classifier for the chosen rephraser and parser."""

from dataclasses import dataclass
from pathlib import Path

from seamline.dart import classifier
from seamline.dart.choices import Choices
from seamline.dart.classifier import KINDS, Classifier
from seamline.errors import SeamlineError
from seamline.training.corpus import Text
from seamline.training.dart import measuring, texts
from seamline.training.dart.texts import ORIGINS


@dataclass(frozen=True)
class Examples:
    texts: list[Text]
    gaps: list[list[float]]
    unscored: int
    """Texts that were left out, because a rephrasing or every graph failed."""

    @property
    def origins(self) -> list[str]:
        return [text.generator for text in self.texts]


class Origins:
    def __init__(self, choices: Choices, data: Path, work: Path, count: int) -> None:
        self.parser, self.rephraser = choices.load_parser(), choices.load_rephraser()
        self._data, self._work, self._count = data, work, count
        work.mkdir(parents=True, exist_ok=True)

    def examples(self, split: str) -> Examples:
        drawn = texts.draw(self._data, split, self._count, self._work)
        versions = measuring.rephrased(self.rephraser, [t.sentences for t in drawn], self._work)
        found = measuring.gaps_of(self.parser, versions, self._work)
        kept = [text for text, gaps in zip(drawn, found, strict=True) if gaps]
        if lacking := set(ORIGINS.values()) - {text.generator for text in kept}:
            problem = f"No {split} text of {', '.join(sorted(lacking))} was rephrased and parsed."
            raise SeamlineError("model_unavailable", problem)
        return Examples(kept, [gaps for gaps in found if gaps], len(drawn) - len(kept))

    def fit(self) -> Classifier:
        """Of the tree and the SVM, the one that is right more often on the calibration split."""
        train, calibration = self.examples("train"), self.examples("calibration")
        right = {
            kind: classifier.fitted(kind, train.gaps, train.origins).score(
                calibration.gaps, calibration.origins
            )
            for kind in KINDS
        }
        kind = max(KINDS, key=right.__getitem__)
        pair = self.rephraser.name, self.parser.name
        return Classifier(*pair, kind, train.gaps, train.origins, round(right[kind], 3))
