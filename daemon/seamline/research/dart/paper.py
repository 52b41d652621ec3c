"""The paper's experiment on the test split, with the chosen rephraser and parser."""

import numpy as np

from seamline.dart.classifier import ORIGIN_FAMILIES, Kind, Rows
from seamline.detect.detector import Detector
from seamline.detect.result import Result
from seamline.research.dart import scores, weighing
from seamline.training.dart.origins import Examples, Origins
from seamline.training.dart.texts import HUMAN

# The ordinary check names a family, so the newer of the two GPTs stands for both.
_ORIGINS = {family: origin for origin, family in ORIGIN_FAMILIES.items()}


def run(origins: Origins, detector: Detector) -> dict[str, object]:
    train, test = origins.examples("train"), origins.examples("test")
    rows = np.arange(len(train.texts) + len(test.texts))
    split = rows[: len(train.texts)], rows[len(train.texts) :]
    lengths = [[float(text.words.sum())] for text in train.texts + test.texts]
    trials: dict[str, tuple[Kind, Rows]] = {
        "DART, decision tree": ("tree", train.gaps + test.gaps),
        "DART, SVM": ("svm", train.gaps + test.gaps),
        "Length alone, decision tree": ("tree", lengths),
    }
    figures = {
        name: scores.of_classifier(kind, features, train.origins + test.origins, [split])
        for name, (kind, features) in trials.items()
    }
    checked = [origin(detector.check(" ".join(text.sentences))) for text in test.texts]
    flagged = dict.fromkeys(scores.MODELS, [answer != HUMAN for answer in checked])  # noqa: RUF024
    name = f"The ordinary check, `{detector.profile.manifest.name}`"
    return {
        "rephraser": origins.rephraser.name,
        "parser": origins.parser.name,
        "texts": {"train": len(train.texts), "test": len(test.texts)},
        "unscored": train.unscored + test.unscored,
        "f1": figures | {name: scores.f1(test.origins, checked, flagged)},
        "gain": _gains(detector, origins.examples("calibration")),
    }


def origin(result: Result) -> str:
    """A text that is not flagged counts as human, even one that is too short to check."""
    if not (source := result["source"]):
        return HUMAN
    families = (candidate["family"] for candidate in source["candidates"])
    return next((_ORIGINS[family] for family in families if family in _ORIGINS), "another model")


def _gains(detector: Detector, examples: Examples) -> dict[str, object]:
    """For the verdict, on the texts that were scored; for the source, on those that were caught."""
    results = [detector.check(" ".join(text.sentences)) for text in examples.texts]
    verdict, source = [], []
    for text, gaps, result in zip(examples.texts, examples.gaps, results, strict=True):
        if (chance := result["probability"]) is not None:
            machine = str(text.generator != HUMAN)
            verdict.append(([weighing.log_odds(chance)], gaps, machine, text.group))
        if result["source"] and text.generator != HUMAN:
            shares = {c["family"]: c["probability"] for c in result["source"]["candidates"]}
            chances = [shares.get(family, 0) + weighing.LEAST for family in _ORIGINS]
            source.append((np.log(chances), gaps, text.family, text.group))
    return {
        name: weighing.gain(*zip(*rows, strict=True)) if rows else None
        for name, rows in (("verdict", verdict), ("source", source))
    }
