"""The neural views of a text. Each reads a window of sentences and gives a row for each.

Rows are in half precision, which is what training caches, so heads see what they were fitted on.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from seamline.arrays import Floats
from seamline.backbones import causal, encoder_input
from seamline.backbones.onnx_session import open_session
from seamline.backbones.runtimes import Runtime
from seamline.backbones.windows import Reach, plan
from seamline.families import FAMILIES
from seamline.features.hidden_states import sentence_means
from seamline.features.surprisal import sentence_statistics
from seamline.features.topology import sentence_dimensions

Tokens = Sequence[Sequence[int]]

FAMILY_COLUMNS = slice(2, 2 + len(FAMILIES))
TOPOLOGY_COLUMNS = slice(FAMILY_COLUMNS.stop, None)


class View(Protocol):
    name: str
    reach: Reach

    def tokenize(self, sentences: Sequence[str]) -> list[list[int]]: ...

    def read(self, window: Tokens) -> Floats: ...


class EncoderView:
    """A sentence's logits: for machine text, for its start, for each family. Then its topology."""

    name = "encoder"
    reach = Reach(size=420, before=50, after=30)

    def __init__(
        self, graph: Path, tokenizer: Path, topology: bool = False, device: str = "cpu"
    ) -> None:
        self._topology = topology
        if device == "cuda":
            from seamline.backbones.torch_graph import TorchGraph

            self._session = TorchGraph(graph, device)
        else:
            self._session = open_session(graph)
        self._tokenizer = encoder_input.load_tokenizer(str(tokenizer))

    def tokenize(self, sentences: Sequence[str]) -> list[list[int]]:
        return encoder_input.tokenize(self._tokenizer, sentences)

    def read(self, window: Tokens) -> Floats:
        ids = np.array([encoder_input.join(self._tokenizer, window)], np.int64)
        logits, distances = self._session.run(None, {"ids": ids})
        starts = np.cumsum([1, *map(len, window)])[:-1]
        rows = np.array([part.mean(axis=0) for part in np.split(logits[0], starts)[1:]])
        rows[:, 1] = logits[0, starts, 1]
        if self._topology:
            # The separators are alike in every text, and would be a cluster of their own.
            words = np.setdiff1d(np.arange(1, ids.size), starts)
            lengths = [len(tokens) - 1 for tokens in window]
            rows = np.hstack(
                [rows, sentence_dimensions(distances[0][np.ix_(words, words)], lengths)]
            )
        return rows.astype(np.float16)


class PerplexityView:
    """A sentence's surprisal statistics, then its mean hidden states."""

    name = "perplexity model"
    reach = Reach(size=480, before=50, after=0)

    def __init__(self, spec: causal.CausalSpec, runtime: Runtime) -> None:
        self._tokenizer, self.model = causal.load(spec, runtime)

    def tokenize(self, sentences: Sequence[str]) -> list[list[int]]:
        spaced = [" " + sentence if i else sentence for i, sentence in enumerate(sentences)]
        return [self._tokenizer.encode(s, add_special_tokens=False).ids for s in spaced]

    def read(self, window: Tokens) -> Floats:
        lengths = [len(tokens) for tokens in window]
        statistics, states = self.model.run([token for tokens in window for token in tokens])
        rows = [sentence_statistics(statistics, lengths), sentence_means(states, lengths)]
        return np.hstack(rows).astype(np.float16)


def read_whole(view: View, sentences: Sequence[str]) -> Floats:
    tokens = view.tokenize(sentences)
    windows = plan([len(sentence) for sentence in tokens], view.reach)
    return np.vstack([view.read(tokens[w.start : w.end])[w.scored] for w in windows])
