"""The methods that take a few numbers from each sentence: its length, or its surprisal."""

from collections.abc import Sequence

import numpy as np

from seamline.arrays import Floats, Ints
from seamline.features import surprisal
from seamline.research.roft.baselines import learners
from seamline.research.roft.method import Task
from seamline.training import fine_tuning
from seamline.training.corpus import Text

_COLUMNS = [surprisal.NAMES.index(f"{kind} surprisal") for kind in ("mean", "deviation of")]


def majority(task: Task) -> Ints:
    return np.full(len(task.test), learners.commonest(task.train))


def by_length(task: Task) -> Ints:
    known, asked = (np.array([t.words for t in part], float) for part in (task.train, task.test))
    return learners.onsets("gb", task.train, known, asked)


def by_surprisal(model: str, learner: str, task: Task) -> Ints:
    def features(texts: Sequence[Text]) -> Floats:
        with fine_tuning.mixed_precision():
            read = task.study.perplexity_rows(task.study.describe(model), texts)
        return np.array([rows[:, _COLUMNS].ravel() for rows in read], np.float32)

    return learners.onsets(learner, task.train, features(task.train), features(task.test))
