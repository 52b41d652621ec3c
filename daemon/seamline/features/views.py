"""A neural view of a text reads a window of sentences, and gives a row for each."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from seamline.backbones.windows import Reach, plan
from seamline.features.columns import Rows

Tokens = Sequence[Sequence[int]]


class View(Protocol):
    name: str
    reach: Reach

    def tokenize(self, sentences: Sequence[str]) -> list[list[int]]: ...

    def read(self, window: Tokens) -> Rows: ...


def read_whole(view: View, sentences: Sequence[str]) -> Rows:
    tokens = view.tokenize(sentences)
    windows = plan([len(sentence) for sentence in tokens], view.reach)
    return np.concatenate([view.read(tokens[w.start : w.end])[w.scored] for w in windows])
