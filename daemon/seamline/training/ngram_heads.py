"""Fits the linear heads on n-grams."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.svm import LinearSVC

from seamline.arrays import Floats, Ints
from seamline.errors import SeamlineError
from seamline.families import FAMILIES
from seamline.features import ngrams, style
from seamline.features.ngram_heads import OPINIONS, Habits, Linear, NgramHeads
from seamline.features.ngrams import Vocabulary
from seamline.progress import track
from seamline.states import HUMAN, MACHINE, STATES
from seamline.training import mixtures
from seamline.training.corpus import Text
from seamline.training.pools import distinct_runs, opening
from seamline.training.source import FEWEST_FAMILIES

_VOCABULARY = 300_000
_MOST_MACHINE_WORDS = 300
_COMMON_WORDS = 150
# For each of `style.KINDS`: how many are kept, and their share of a text's vector.
_STYLES = ((120_000, 0.73), (50_000, 0.51), (30_000, 0.36), (50_000, 0.29))
# Rare words mostly tell the subject, which says nothing of the family.
_STYLE_RARITY = 0.6
_HABITS = (2500, 1500)
_FEWEST_CHARACTERS = 200


def authorship(texts: Sequence[Text]) -> Linear:
    runs = distinct_runs(texts, shortest=1)
    # Long machine texts would be most of the words, and teach the least for each of them.
    runs = [opening(run, _MOST_MACHINE_WORDS) if run.state == MACHINE else run for run in runs]
    keys = [[ngrams.hashes(s) for s in run.sentences] for run in track(runs, "Counting n-grams")]
    vocabulary = _vocabulary([np.concatenate(run) for run in keys], _VOCABULARY, rarity=1)
    # This head scores single sentences and whole spans, so it sees pieces of every size.
    rng = random.Random(0)
    pieces, owners = [], []
    for run, sentences in zip(runs, keys, strict=True):
        start = 0
        while start < len(sentences):
            pieces.append(sentences[start : (start := start + rng.choice((2, 4, 8, 16)))])
            owners.append(run)
    matrix, states = _matrix(vocabulary, pieces), np.array([run.state for run in owners])
    sizes = Counter((run.source, run.state) for run in owners)
    weights = np.array([sizes[run.source, run.state] ** -0.5 for run in owners])
    fitted = np.zeros((len(vocabulary.keys) + 1, len(OPINIONS)))
    for column, name in enumerate(OPINIONS):
        chosen = np.isin(states, (HUMAN, STATES.index(name)))
        if len(set(states[chosen])) == 2:
            svm = LinearSVC(C=0.3, class_weight="balanced", dual=True, tol=0.1, random_state=0)
            svm.fit(matrix[chosen], states[chosen], weights[chosen] / weights[chosen].mean())
            fitted[:, column] = [*svm.coef_[0], svm.intercept_[0]]
    return Linear(vocabulary, fitted[:-1].astype(np.float16), fitted[-1])


class Styles:
    """The n-grams of all machine text whose family is known."""

    def __init__(self, texts: Sequence[Text]) -> None:
        runs = distinct_runs(texts, shortest=1)
        known = [run for run in runs if run.machine[0] and run.family in FAMILIES]
        self._runs = [opening(run, 2 * _MOST_MACHINE_WORDS) for run in known]
        if not self._runs:
            raise SeamlineError("bad_file", f"The corpus has no text by: {', '.join(FAMILIES)}.")
        sample = " ".join(s for run in self._runs[::10] for s in run.sentences).lower()
        counts = Counter(ngrams.TOKEN.findall(sample))
        self._common = frozenset(word for word, _ in counts.most_common(_COMMON_WORDS))
        keys = [style.hashes(run.sentences, self._common) for run in track(self._runs, "Styles")]
        self._vocabularies, blocks = [], []
        for kind, (size, share) in zip(zip(*keys, strict=True), _STYLES, strict=True):
            self._vocabularies.append(_vocabulary(kind, size, _STYLE_RARITY))
            blocks.append(share * _matrix(self._vocabularies[-1], [[run] for run in kind]))
        self._matrix = hstack(blocks, format="csr")
        commonest = zip(zip(*keys[::3], strict=True), _HABITS, strict=False)
        self._habits = Habits([_vocabulary(kind, size, rarity=0) for kind, size in commonest])
        self._rates = np.array([self._habits(kinds) for kinds in keys])

    def fit(self, authorship: Linear, left_out: str | None = None) -> NgramHeads:
        kept = [i for i, run in enumerate(self._runs) if run.family != left_out]
        long = [i for i in kept if sum(map(len, self._runs[i].sentences)) > _FEWEST_CHARACTERS]
        mixture = mixtures.fit(self._rates[long], [self._runs[i] for i in long], shrinkage=0.5)
        return NgramHeads(authorship, self._linear(kept), self._common, self._habits, mixture)

    def _linear(self, kept: list[int]) -> list[Linear]:
        runs = [self._runs[i] for i in kept]
        families = [FAMILIES.index(run.family) for run in runs]
        # A family that was not seen gets the score of a text that is clearly not its own.
        weights = np.zeros((self._matrix.shape[1], len(FAMILIES)))
        biases = np.full(len(FAMILIES), -2.0)
        if len(set(families)) >= FEWEST_FAMILIES:
            svm = LinearSVC(C=1, dual=True, tol=0.2, random_state=0)
            svm.fit(self._matrix[kept], families, _evened(runs))
            weights[:, svm.classes_], biases[svm.classes_] = svm.coef_.T, svm.intercept_
        parts = np.split(weights, np.cumsum([len(v.keys) for v in self._vocabularies])[:-1])
        return [
            Linear(vocabulary, (share * part).astype(np.float16), biases / len(parts))
            for vocabulary, part, (_, share) in zip(self._vocabularies, parts, _STYLES, strict=True)
        ]


def _evened(runs: Sequence[Text]) -> Floats:
    """Weights that go most of the way to making families equal, and sources within a family."""
    cells = Counter((run.family, run.source) for run in runs)
    totals = {f: sum(n**0.5 for (family, _), n in cells.items() if family == f) for f in FAMILIES}
    weights = np.array([cells[r.family, r.source] ** -0.5 / totals[r.family] ** 0.7 for r in runs])
    evened: Floats = weights / weights.mean()
    return evened


def _vocabulary(texts: Sequence[Ints], size: int, rarity: float) -> Vocabulary:
    found, counts = np.unique(np.concatenate([*map(np.unique, texts)]), return_counts=True)
    kept = np.sort(np.argsort(-counts, kind="stable")[:size])
    idf = (np.log(len(texts) / counts[kept]) + 1) ** rarity
    return Vocabulary(found[kept], idf.astype(np.float16))


def _matrix(vocabulary: Vocabulary, pieces: Sequence[Sequence[Ints]]) -> csr_matrix:
    columns, values = zip(*map(vocabulary.vector, pieces), strict=True)
    starts = np.cumsum([0, *map(len, columns)])
    shape = (len(pieces), len(vocabulary.keys))
    parts = (
        np.concatenate(values),
        np.concatenate(columns).astype(np.int32),
        starts.astype(np.int32),
    )
    return csr_matrix(parts, shape=shape)
