"""The layers of Llama and of Phi, as parts of an 8-bit graph.

Every token attends to the start token, whose activations are hundreds of times the others', so
most of the harm of 8 bits is done there. It never changes, so each layer computes its key, value
and next state once, in full precision, while the graph is built.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from seamline.backbones.graph import MICROSOFT, Graph

Matrix = NDArray[np.float32]
Weights = Callable[[str], Matrix]
Attend = Callable[[str, Matrix, Matrix], str]
"""Attention over the packed queries, keys and values, given the start token's key and value."""


class Layers(Protocol):
    def layer(self, number: int, x: str, start: Matrix, attend: Attend) -> tuple[str, Matrix]:
        """The next state of the text's tokens, and of the start token."""

    def final_norm(self, x: str) -> str: ...


class Llama:
    def __init__(self, graph: Graph, config: dict[str, Any], weights: Weights) -> None:
        self._graph, self._weights, self._epsilon = graph, weights, config["rms_norm_eps"]
        self._head_width = config["hidden_size"] // config["num_attention_heads"]

    def layer(self, number: int, x: str, start: Matrix, attend: Attend) -> tuple[str, Matrix]:
        def get(name: str) -> Matrix:
            return self._weights(f"model.layers.{number}.{name}.weight")

        graph = self._graph
        gain, inner_gain = get("input_layernorm"), get("post_attention_layernorm")
        query, key, value, out = (get(f"self_attn.{name}_proj") for name in "qkvo")
        gate, up, down = (get(f"mlp.{name}_proj") for name in ("gate", "up", "down"))

        start_key, start_value = (w @ self._norm_start(start, gain) for w in (key, value))
        (qkv,) = graph.linear(self._norm(x, gain), np.vstack([query, key, value]))
        x = graph.op("Add", x, *graph.linear(attend(qkv, start_key, start_value), out))
        gated, raised = graph.linear(self._norm(x, inner_gain), gate, up)
        inner = graph.op("Mul", graph.op("QuickGelu", gated, alpha=1.0, domain=MICROSOFT), raised)
        x = graph.op("Add", x, *graph.linear(inner, down))

        by_head = start_value.reshape(-1, self._head_width)
        start = start + out @ by_head.repeat(len(query) // len(key), axis=0).ravel()
        g, u = (w @ self._norm_start(start, inner_gain) for w in (gate, up))
        return x, start + down @ (g * (1 + np.tanh(g / 2)) / 2 * u)

    def final_norm(self, x: str) -> str:
        return self._norm(x, self._weights("model.norm.weight"))

    def _norm(self, x: str, gain: Matrix) -> str:
        return self._graph.op("SimplifiedLayerNormalization", x, gain, epsilon=self._epsilon)

    def _norm_start(self, state: Matrix, gain: Matrix) -> Matrix:
        normed: Matrix = state * gain / np.sqrt(np.mean(state**2) + self._epsilon)
        return normed


class Phi:
    """Attention and the feed-forward network read the same input, and every product has a bias."""

    def __init__(self, graph: Graph, config: dict[str, Any], weights: Weights) -> None:
        self._graph, self._weights, self._epsilon = graph, weights, config["layer_norm_eps"]

    def layer(self, number: int, x: str, start: Matrix, attend: Attend) -> tuple[str, Matrix]:
        def get(name: str) -> tuple[Matrix, Matrix]:
            return self._affine(f"model.layers.{number}.{name}")

        graph, norm = self._graph, get("input_layernorm")
        query, key, value = (get(f"self_attn.{name}_proj") for name in "qkv")
        out, up, down = get("self_attn.dense"), get("mlp.fc1"), get("mlp.fc2")

        normed = (start - start.mean()) / np.sqrt(start.var() + self._epsilon) * norm[0] + norm[1]
        start_key, start_value, u = (weight @ normed + bias for weight, bias in (key, value, up))
        gelu = u * (1 + np.tanh((2 / np.pi) ** 0.5 * (u + 0.044715 * u**3))) / 2
        start = start + out[0] @ start_value + out[1] + down[0] @ gelu + down[1]

        weight, bias = (np.concatenate(parts) for parts in zip(query, key, value, strict=True))
        qkv, raised = graph.linear(self._norm(x, *norm), weight, up[0])
        attended = attend(graph.op("Add", qkv, bias), start_key, start_value)
        inner = graph.op("FastGelu", raised, up[1], domain=MICROSOFT)
        added = *graph.linear(attended, out[0]), *graph.linear(inner, down[0]), out[1] + down[1]
        return graph.op("Sum", x, *added), start

    def final_norm(self, x: str) -> str:
        return self._norm(x, *self._affine("model.final_layernorm"))

    def _affine(self, name: str) -> tuple[Matrix, Matrix]:
        return self._weights(f"{name}.weight"), self._weights(f"{name}.bias")

    def _norm(self, x: str, gain: Matrix, bias: Matrix) -> str:
        return self._graph.op("LayerNormalization", x, gain, bias, epsilon=self._epsilon)


BY_MODEL_TYPE: dict[str, Callable[[Graph, dict[str, Any], Weights], Layers]] = {
    "llama": Llama,
    "phi": Phi,
}
