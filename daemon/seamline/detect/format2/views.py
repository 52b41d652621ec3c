"""The two neural views, whose rows are plain arrays in half precision."""

from collections.abc import Sequence

import numpy as np

from seamline.arrays import Floats
from seamline.backbones import causal_loading
from seamline.backbones.causal import CausalSpec
from seamline.backbones.runtimes import Runtime
from seamline.backbones.windows import Reach
from seamline.families import FAMILIES
from seamline.features.encoder import EncoderView
from seamline.features.hidden_states import by_token, sentence_means
from seamline.features.surprisal import sentence_statistics
from seamline.features.views import Tokens

FAMILY_COLUMNS = slice(2, 2 + len(FAMILIES))
TOPOLOGY_COLUMNS = slice(FAMILY_COLUMNS.stop, None)


class PlainEncoderView(EncoderView):
    """A sentence's logits: for machine text, for its start, for each family. Then its topology."""

    reach = Reach(size=420, before=50, after=30)

    def read(self, window: Tokens) -> Floats:
        logits, dimensions = self._measure(window)
        return np.column_stack([*logits.values(), *dimensions.values()]).astype(np.float16)


class WholeModelView:
    """A sentence's surprisal statistics, then its mean hidden states."""

    name = "perplexity model"
    reach = Reach(size=480, before=50, after=0)

    def __init__(self, spec: CausalSpec, runtime: Runtime) -> None:
        self._tokenizer = causal_loading.tokenizer(spec)
        self.model = causal_loading.whole(spec, runtime)

    def tokenize(self, sentences: Sequence[str]) -> list[list[int]]:
        return causal_loading.tokenize(self._tokenizer, sentences)

    def read(self, window: Tokens) -> Floats:
        lengths = [len(tokens) for tokens in window]
        statistics, states = self.model.run([token for tokens in window for token in tokens])
        rows = [sentence_statistics(statistics, lengths), sentence_means(by_token(states), lengths)]
        return np.hstack(rows).astype(np.float16)
