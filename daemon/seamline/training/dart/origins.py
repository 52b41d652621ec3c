"""Fits the deep check's classifier, and scores it by the paper's two F1 figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from seamline.dart import classifier
from seamline.dart.choices import Choices
from seamline.dart.classifier import KINDS, Classifier, Kind
from seamline.detect.detector import Detector
from seamline.errors import SeamlineError
from seamline.training.corpus import Text
from seamline.training.dart import measuring, texts, weighing
from seamline.training.dart.texts import HUMAN, ORIGINS

_MODELS = [origin for origin in ORIGINS.values() if origin != HUMAN]
# The ordinary check names a family, and cannot tell the two GPTs apart. The newer stands for both.
_FAMILIES = {"openai": "GPT-4o", "llama": "Llama 3 70B", "gemini": "Gemini 1.5 Flash"}
_LEAST = 1e-3


@dataclass(frozen=True)
class Examples:
    texts: list[Text]
    gaps: list[list[float]]
    unscored: int
    """Texts that were left out, because a rephrasing or every graph failed."""

    @property
    def origins(self) -> list[str]:
        return [text.generator for text in self.texts]


class Experiment:
    def __init__(self, choices: Choices, data: Path, work: Path, count: int) -> None:
        self._parser, self._rephraser = choices.load_parser(), choices.load_rephraser()
        self._data, self._work, self._count = data, work, count
        work.mkdir(parents=True, exist_ok=True)

    def examples(self, split: str) -> Examples:
        drawn = texts.draw(self._data, split, self._count, self._work)
        versions = measuring.rephrased(self._rephraser, drawn, self._work)
        found = measuring.gaps_of(self._parser, versions, self._work)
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
        pair = self._rephraser.name, self._parser.name
        return Classifier(*pair, kind, train.gaps, train.origins, round(right[kind], 3))

    def scores(self, detector: Detector) -> dict[str, object]:
        train, test = self.examples("train"), self.examples("test")
        lengths = [[[float(text.words.sum())] for text in part.texts] for part in (train, test)]
        trials: dict[str, tuple[Kind, classifier.Rows, classifier.Rows]] = {
            "DART, decision tree": ("tree", train.gaps, test.gaps),
            "DART, SVM": ("svm", train.gaps, test.gaps),
            "Length alone, decision tree": ("tree", lengths[0], lengths[1]),
        }
        figures = {
            name: _learnt(kind, known, train.origins, asked, test.origins)
            for name, (kind, known, asked) in trials.items()
        }
        checked = [_origin(detector, text) for text in test.texts]
        figures[f"The ordinary check, `{detector.profile.manifest.name}`"] = f1(
            test.origins, checked, {model: [c != HUMAN for c in checked] for model in _MODELS}
        )
        return {
            "rephraser": self._rephraser.name,
            "parser": self._parser.name,
            "texts": {"train": len(train.texts), "test": len(test.texts)},
            "unscored": train.unscored + test.unscored,
            "f1": figures,
            "gain": _gains(detector, self.examples("calibration")),
        }


def f1(
    truth: Sequence[str], named: Sequence[str], flagged: dict[str, list[bool]]
) -> dict[str, float]:
    """Single: each model against people, averaged. Multi: the macro F1 of all five origins."""
    origins = np.array(truth)
    single = [
        f1_score(origins[pair] == model, np.array(flagged[model])[pair], zero_division=0)
        for model in _MODELS
        for pair in [np.isin(origins, (HUMAN, model))]
    ]
    multi = f1_score(truth, named, labels=[*ORIGINS.values()], average="macro", zero_division=0)
    return {"single": round(100 * float(np.mean(single)), 1), "multi": round(100 * multi, 1)}


def _learnt(
    kind: Kind, known: classifier.Rows, origins: list[str], asked: classifier.Rows, truth: list[str]
) -> dict[str, float]:
    def answers(*among: str) -> list[str]:
        rows = [i for i, origin in enumerate(origins) if origin in among]
        model = classifier.fitted(kind, [known[i] for i in rows], [origins[i] for i in rows])
        return list(model.predict(asked))

    flagged = {model: [answer == model for answer in answers(HUMAN, model)] for model in _MODELS}
    return f1(truth, answers(*ORIGINS.values()), flagged)


def _gains(detector: Detector, examples: Examples) -> dict[str, object]:
    """For the verdict, on the texts that were scored; for the source, on those that were caught."""
    results = [detector.check(" ".join(text.sentences)) for text in examples.texts]
    verdict, source = [], []
    for text, gaps, result in zip(examples.texts, examples.gaps, results, strict=True):
        if (chance := result["probability"]) is not None:
            odds = [(chance + _LEAST) / (1 - chance + _LEAST)]
            verdict.append((np.log(odds), gaps, str(text.generator != HUMAN), text.group))
        if result["source"] and text.generator != HUMAN:
            shares = {c["family"]: c["probability"] for c in result["source"]["candidates"]}
            chances = [shares.get(family, 0) + _LEAST for family in _FAMILIES]
            source.append((np.log(chances), gaps, text.family, text.group))
    return {
        name: weighing.gain(*zip(*rows, strict=True)) if rows else None
        for name, rows in (("verdict", verdict), ("source", source))
    }


def _origin(detector: Detector, text: Text) -> str:
    """A text that is not flagged counts as human, even one that is too short to check."""
    if not (source := detector.check(" ".join(text.sentences))["source"]):
        return HUMAN
    families = (candidate["family"] for candidate in source["candidates"])
    return next((_FAMILIES[family] for family in families if family in _FAMILIES), "another model")
