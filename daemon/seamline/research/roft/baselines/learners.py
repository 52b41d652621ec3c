"""The paper's shallow models. Hyperparameters are tuned on the training sample alone."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from seamline.arrays import Floats, Ints
from seamline.research.roft.cases import NONE
from seamline.training.corpus import Text

TITLES = {"lr": "logistic regression", "gb": "boosted classifier", "gbr": "boosted regressor"}

_FOLDS = 3
_TREES = {"max_depth": [1, 3], "max_iter": [40, 120]}


def onsets(learner: str, train: Sequence[Text], known: Floats, asked: Floats) -> Ints:
    """Fit on the rows `known`, which are those of `train`, and answer for the rows `asked`."""
    if learner == "lr":
        model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))
        return tuned(model, {"logisticregression__C": [0.01, 0.1, 1]}, train, known, asked)
    kind = HistGradientBoostingClassifier if learner == "gb" else HistGradientBoostingRegressor
    leaf = min(len(train) // 10 + 1, 20)
    return tuned(kind(min_samples_leaf=leaf, early_stopping=False), _TREES, train, known, asked)


def tuned(
    model: Any, grid: dict[str, Any], train: Sequence[Text], known: Floats, asked: Floats
) -> Ints:
    search = GridSearchCV(model, grid, cv=GroupKFold(_FOLDS), error_score="raise")
    search.fit(known, [text.onset for text in train], groups=[text.group for text in train])
    found: Ints = np.rint(search.predict(asked)).clip(1, NONE).astype(int)
    return found


def commonest(train: Sequence[Text]) -> int:
    """The most common onset. A tie goes to the last, which is the paper's wholly human class."""
    return max(Counter(text.onset for text in train).items(), key=lambda pair: pair[::-1])[0]
