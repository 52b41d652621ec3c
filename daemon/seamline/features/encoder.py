"""The view of a small encoder that was fine-tuned to say who wrote each sentence."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from seamline.arrays import Floats
from seamline.backbones import encoder_input
from seamline.backbones.onnx_session import open_session
from seamline.backbones.windows import Reach
from seamline.families import FAMILIES
from seamline.features import columns, topology
from seamline.features.columns import ENCODER, FAMILY_SCORES, TOPOLOGY, Rows
from seamline.features.views import Tokens

OUTPUTS = ("machine", "switch", *FAMILIES, "edited")
"""The graph's logits for each token. `machine` and `edited` are log-odds against a person."""


class EncoderView:
    name = "encoder"
    reach = Reach(size=288, before=32, after=20)

    def __init__(
        self, graph: Path, tokenizer: Path, with_topology: bool = False, device: str = "cpu"
    ) -> None:
        self._with_topology = with_topology
        if device == "cuda":
            from seamline.backbones.torch_graph import TorchGraph

            self._session = TorchGraph(graph, device)
        else:
            self._session = open_session(graph)
        self._tokenizer = encoder_input.load_tokenizer(str(tokenizer))

    def tokenize(self, sentences: Sequence[str]) -> list[list[int]]:
        return encoder_input.tokenize(self._tokenizer, sentences)

    def read(self, window: Tokens) -> Rows:
        logits, dimensions = self._measure(window)
        families = np.column_stack([logits.pop(family) for family in FAMILIES])
        found = columns.of_view(ENCODER, {**logits, FAMILY_SCORES: families})
        logs = {name: np.log1p(column) for name, column in dimensions.items()}
        return columns.rows(found | columns.of_view(TOPOLOGY, logs))

    def _measure(self, window: Tokens) -> tuple[dict[str, Floats], dict[str, Floats]]:
        ids = np.array([encoder_input.join(self._tokenizer, window)], np.int64)
        logits, distances = self._session.run(None, {"ids": ids})
        starts = np.cumsum([1, *map(len, window)])[:-1]
        means = np.array([part.mean(axis=0) for part in np.split(logits[0], starts)[1:]])
        # An encoder of format 2 lacks the last output.
        found = dict(zip(OUTPUTS, means.T, strict=False))
        found["switch"] = logits[0, starts, OUTPUTS.index("switch")]
        if not self._with_topology:
            return found, {}
        # The separators are alike in every text, and would be a cluster of their own.
        words = np.setdiff1d(np.arange(1, ids.size), starts)
        lengths = [len(tokens) - 1 for tokens in window]
        dimensions = topology.sentence_dimensions(distances[0][np.ix_(words, words)], lengths)
        return found, dict(zip(topology.NAMES, dimensions.T, strict=True))
