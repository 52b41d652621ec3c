"""The topological methods: intrinsic dimension along the text, read as a time series."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.svm import SVC

from seamline.arrays import Floats, Ints
from seamline.features.topology import PHD_TOKENS, TLE_TOKENS, phd, tle
from seamline.research.roft.baselines import learners
from seamline.research.roft.baselines.alignment import AlignmentKernel
from seamline.research.roft.cases import NONE
from seamline.research.roft.method import Task
from seamline.research.roft.study import Study, texts_of
from seamline.training import cache, fine_tuning
from seamline.training.corpus import Text

_STEP = 5
_TOKENS_A_PASS = 510
# The binary classifier sees this many windows on each side too.
_NEIGHBOURS = 2


@functools.lru_cache(1)
def _load(name: str) -> tuple[Any, Any]:
    network = transformers.AutoModel.from_pretrained(name, add_pooling_layer=False)
    return transformers.AutoTokenizer.from_pretrained(name), network.to(fine_tuning.device()).eval()


@torch.inference_mode()
def _measure(model: str, text: Text) -> Floats:
    """For each step: the sentence in the middle of its TLE window, its TLE, and its PHD or NaN."""
    tokenizer, network = _load(model)
    spaced = [" " * (i > 0) + sentence for i, sentence in enumerate(text.sentences)]
    tokens = tokenizer(spaced, add_special_tokens=False, split_special_tokens=True)["input_ids"]
    ids = [token for sentence in tokens for token in sentence]
    passes = [
        [tokenizer.cls_token_id, *ids[at : at + _TOKENS_A_PASS], tokenizer.sep_token_id]
        for at in range(0, len(ids), _TOKENS_A_PASS)
    ]
    with fine_tuning.mixed_precision():
        read = [network(torch.tensor([p], device=network.device))[0][0, 1:-1] for p in passes]
    points = torch.cat(read).float()
    distances = torch.cdist(points, points).cpu().numpy()
    owners = np.repeat(np.arange(len(tokens)), [len(sentence) for sentence in tokens])

    def window(start: int, size: int) -> Floats:
        return np.array(distances[start : start + size, start : start + size])

    return np.array(
        [
            (
                owners[min(start + TLE_TOKENS // 2, len(ids) - 1)],
                tle(window(start, TLE_TOKENS)),
                phd(window(start, PHD_TOKENS))
                if start <= max(len(ids) - PHD_TOKENS, 0)
                else np.nan,
            )
            for start in range(0, max(len(ids) - TLE_TOKENS, 0) + 1, _STEP)
        ]
    )


def _steps(model: str, study: Study, texts: Sequence[Text]) -> list[Floats]:
    store, measure = study.place("dimensions.sqlite", model), functools.partial(_measure, model)
    found = cache.values(measure, texts, store, f"{model}: dimensions")
    return [flat.reshape(-1, 3) for flat in found]


def by_phd(model: str, task: Task) -> Ints:
    """An SVM with the global alignment kernel, which is computed once for the whole sample."""
    sample = texts_of(task.study.sample)
    among, against = _kernel(model, task.study, sample, task.test)
    kept = [i for i, text in enumerate(sample) if task.keep(text)]
    svm, grid = SVC(kernel="precomputed"), {"C": [0.3, 1, 3, 10]}
    return learners.tuned(svm, grid, task.train, among[np.ix_(kept, kept)], against[:, kept])


def _kernel(
    model: str, study: Study, sample: Sequence[Text], test: Sequence[Text]
) -> tuple[Floats, Floats]:
    def series(texts: Sequence[Text]) -> dict[int, Floats]:
        # Take logarithms, or an occasional estimate ten times the usual dominates the alignment.
        steps = zip(texts, _steps(model, study, texts), strict=True)
        return {id(t): np.log1p(s[~np.isnan(s[:, 2]), 2], dtype=float) for t, s in steps}

    known = series(sample)
    every, kernel = known | series(test), AlignmentKernel(list(known.values()))
    store = study.place("alignments.sqlite", model, [text.sentences for text in sample])
    among, against = (
        np.array(cache.values(lambda t: kernel(every[id(t)]), part, store, "Aligning"))
        for part in (sample, test)
    )
    return among, against


def by_tle(model: str, task: Task) -> Ints:
    """Boosted trees say of each window whether it is machine text, and the best split is taken."""
    known, asked = (_steps(model, task.study, part) for part in (task.train, task.test))
    labels = [steps[:, 0] >= text.onset for steps, text in zip(known, task.train, strict=True)]
    # Without class weights, the prior is added once per window and outweighs the evidence.
    trees = HistGradientBoostingClassifier(max_depth=3, class_weight="balanced", random_state=0)
    trees.fit(np.vstack([*map(_with_neighbours, known)]), np.concatenate(labels))
    return np.array(
        [best_split(trees.decision_function(_with_neighbours(s)), s[:, 0]) for s in asked]
    )


def _with_neighbours(steps: Floats) -> Floats:
    padded = np.pad(steps[:, 1], _NEIGHBOURS, mode="edge")
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * _NEIGHBOURS + 1)


def best_split(log_odds: Floats, sentences: Floats) -> int:
    """The onset under which the windows' labels, human and then machine, are likeliest."""
    return max(range(NONE, 0, -1), key=lambda onset: log_odds[sentences >= onset].sum())
