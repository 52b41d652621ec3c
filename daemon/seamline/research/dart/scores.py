"""The paper's two F1 scores, and the share of human texts that are given a model's name."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold

from seamline.arrays import Ints
from seamline.dart import classifier
from seamline.dart.classifier import Kind, Rows
from seamline.errors import SeamlineError
from seamline.training.dart.texts import HUMAN, ORIGINS

MODELS = [origin for origin in ORIGINS.values() if origin != HUMAN]
FOLDS = 5

Scores = dict[str, float]
Split = tuple[Ints, Ints]
"""The rows to train on, and the rows to predict."""


def f1(truth: Sequence[str], named: Sequence[str], flagged: Mapping[str, Sequence[bool]]) -> Scores:
    """`named` is the five-way answer, and `flagged` that of each model's binary classifier."""
    multi = f1_score(truth, named, labels=[*ORIGINS.values()], average="macro", zero_division=0)
    humans = np.array(named)[np.array(truth) == HUMAN]
    return {
        "single": single_f1(truth, flagged),
        "multi": percent(multi),
        "humans_named": percent(np.mean(humans != HUMAN)),
    }


def single_f1(truth: Sequence[str], flagged: Mapping[str, Sequence[bool]]) -> float:
    """Each model against people, averaged over the models."""
    origins = np.array(truth)
    each = [
        f1_score(origins[pair] == model, np.array(flagged[model])[pair], zero_division=0)
        for model in MODELS
        for pair in [np.isin(origins, (HUMAN, model))]
    ]
    return percent(np.mean(each))


def percent(share: float | np.floating) -> float:
    return round(100 * float(share), 1)


def folds(groups: Sequence[str]) -> Iterator[Split]:
    if (count := len(set(groups))) < FOLDS:
        message = f"Cross-validation needs at least {FOLDS} groups of texts, and there are {count}."
        raise SeamlineError("bad_file", message)
    yield from GroupKFold(FOLDS).split(groups, groups=groups)


def of_classifier(
    kind: Kind, rows: Rows, origins: Sequence[str], splits: Sequence[Split]
) -> Scores:
    """The predictions of all `splits` are scored together."""
    features, labels = np.array(rows), np.array(origins)

    def answers(*among: str) -> list[str]:
        found = []
        for train, test in splits:
            known = train[np.isin(labels[train], among)]
            model = classifier.fitted(kind, features[known].tolist(), labels[known].tolist())
            found += model.predict(features[test]).tolist()
        return found

    truth = [origins[row] for _, test in splits for row in test]
    flagged = {model: [answer == model for answer in answers(HUMAN, model)] for model in MODELS}
    return f1(truth, answers(*ORIGINS.values()), flagged)
