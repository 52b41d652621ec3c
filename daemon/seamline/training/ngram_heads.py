"""Fits the linear heads on n-grams."""

import random
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from seamline.arrays import Ints
from seamline.detect.ngram_heads import NgramHeads
from seamline.errors import SeamlineError
from seamline.features.ngrams import Vocabulary, hashes
from seamline.progress import track
from seamline.training.corpus import Text
from seamline.training.examples import distinct_runs

FAMILIES = "openai claude gemini llama deepseek qwen mistral grok legacy other".split()
_VOCABULARY = 400_000


def fit(texts: Sequence[Text]) -> NgramHeads:
    runs = distinct_runs(texts, shortest=1)
    keys = [[hashes(s) for s in run.sentences] for run in track(runs, "Counting n-grams")]
    found, counts = np.unique(
        np.concatenate([np.unique(np.concatenate(run)) for run in keys]), return_counts=True
    )
    kept = np.sort(np.argsort(-counts, kind="stable")[:_VOCABULARY])
    idf = np.log(len(runs) / counts[kept]) + 1
    vocabulary = Vocabulary(found[kept], idf.astype(np.float16))

    # The machine head scores single sentences and whole spans, so it sees pieces of every size.
    rng = random.Random(0)
    pieces, machine = [], []
    for run, sentences in zip(runs, keys, strict=True):
        start = 0
        while start < len(sentences):
            pieces.append(sentences[start : (start := start + rng.choice((1, 2, 4, 8, 16)))])
            machine.append(run.machine[0])
    authorship = _svm(0.3).fit(_matrix(vocabulary, pieces, "Machine or human"), machine)

    named = [i for i, run in enumerate(runs) if run.machine[0] and run.family in FAMILIES]
    labels = [runs[i].family for i in named]
    if len(set(labels)) < 3:
        raise SeamlineError("bad_file", f"The corpus needs three of: {', '.join(FAMILIES)}.")
    family = _svm(1.0).fit(_matrix(vocabulary, [keys[i] for i in named], "Families"), labels)
    return NgramHeads(
        vocabulary,
        family.classes_.tolist(),
        np.vstack([authorship.coef_, family.coef_]).T.astype(np.float16),
        np.concatenate([authorship.intercept_, family.intercept_]),
    )


def _svm(strength: float) -> LinearSVC:
    return LinearSVC(C=strength, class_weight="balanced", dual=True, tol=0.01, random_state=0)


def _matrix(vocabulary: Vocabulary, pieces: Sequence[Sequence[Ints]], label: str) -> csr_matrix:
    columns, values = zip(
        *(vocabulary.vector(piece) for piece in track(pieces, label)), strict=True
    )
    starts = np.cumsum([0, *map(len, columns)])
    shape = (len(pieces), len(vocabulary.keys))
    return csr_matrix((np.concatenate(values), np.concatenate(columns), starts), shape=shape)
