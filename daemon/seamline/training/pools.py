"""The stretches of a corpus that examples are made of."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from seamline.training.corpus import Text


class Pool:
    """Weighted sampling without replacement, which starts again when every text has been used."""

    def __init__(
        self, texts: Sequence[Text], weight: Callable[[Text], float], rng: random.Random
    ) -> None:
        sources, groups = Counter(t.source for t in texts), Counter(t.group for t in texts)
        # Down-weight large sources and groups, so that they are not memorised.
        self._weights = [
            weight(t) / sources[t.source] ** 0.5 / groups[t.group] ** 0.2 for t in texts
        ]
        self._texts, self._rng = texts, rng
        self._waiting: list[Text] = []

    def __len__(self) -> int:
        return len(self._texts)

    def deal(self) -> Text:
        if not self._waiting:
            times = [self._rng.expovariate(weight) for weight in self._weights]
            order = sorted(range(len(times)), key=times.__getitem__, reverse=True)
            self._waiting = [self._texts[i] for i in order]
        return self._waiting.pop()


def distinct_runs(texts: Sequence[Text], shortest: int = 3) -> list[Text]:
    """Stretches in one state. A human opening that many records share counts once."""
    runs: dict[tuple[int, str], Text] = {}
    for text in texts:
        start = 0
        for state, group in groupby(text.states):
            run = text.cut(start, start := start + len(list(group)))
            key = (state, " ".join(run.sentences[:2]))
            known = len(runs[key].sentences) if key in runs else shortest - 1
            if len(run.sentences) > known:
                runs[key] = run
    return list(runs.values())


def pieces(text: Text, words: int) -> Iterator[Text]:
    """Equal parts of at most about that many words."""
    ends = text.words.cumsum()
    count = -(-int(ends[-1]) // words)
    cuts = sorted({0, *(int(ends.searchsorted(ends[-1] * n / count)) + 1 for n in range(1, count))})
    for start, end in zip(cuts, [*cuts[1:], len(ends)], strict=True):
        if start < end:
            yield text.cut(start, end)


def opening(text: Text, words: int) -> Text:
    """The fewest sentences that reach that many words."""
    return text.cut(0, int(text.words.cumsum().searchsorted(words)) + 1)
