"""Turns a Llama-style model's published weights into 8-bit ONNX graphs, without torch."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seamline.backbones.graph import FLOAT, INT32, INT64, MICROSOFT, Graph

Matrix = NDArray[np.float32]
Weights = Callable[[str], Matrix]

_POSITIONS = 2048


def write_body(config: dict[str, Any], weights: Weights, layers: Sequence[int], path: Path) -> None:
    """From the token `ids` that follow the start token, to `states` at `layers` and the `last`."""
    graph = Graph()
    heads, key_heads = config["num_attention_heads"], config["num_key_value_heads"]
    head_width, epsilon = config["hidden_size"] // heads, config["rms_norm_eps"]
    ids = graph.input("ids", INT64, [1, "tokens"])
    count = graph.op("Cast", graph.op("Shape", ids, start=1), to=INT32)
    total = graph.op("Add", count, np.int32(1))
    frequencies = float(config["rope_theta"]) ** -(np.arange(0, head_width, 2) / head_width)
    angles = np.outer(np.arange(_POSITIONS), frequencies)
    rotary = [graph.constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]

    def norm(value: str, gain: Matrix) -> str:
        return graph.op("SimplifiedLayerNormalization", value, gain, epsilon=epsilon)

    embeddings = weights("model.embed_tokens.weight")
    start = embeddings[config["bos_token_id"]].copy()
    x = graph.op("Cast", graph.op("Gather", embeddings.astype(np.float16), ids), to=FLOAT)
    del embeddings
    states = []
    for number in range(config["num_hidden_layers"]):
        layer = _Layer(weights, number)
        start, key, value = layer.run_start_token(start, head_width, epsilon)
        (qkv,) = graph.linear(norm(x, layer.gain), np.vstack([layer.query, layer.key, layer.value]))
        inputs = [qkv, "", "", key, value, count, total, *rotary]
        settings = {"num_heads": heads, "kv_num_heads": key_heads, "do_rotary": 1}
        attended = graph.ops("GroupQueryAttention", 3, *inputs, domain=MICROSOFT, **settings)[0]
        x = graph.op("Add", x, *graph.linear(attended, layer.out))
        gate, up = graph.linear(norm(x, layer.inner_gain), layer.gate, layer.up)
        inner = graph.op("Mul", graph.op("QuickGelu", gate, alpha=1.0, domain=MICROSOFT), up)
        x = graph.op("Add", x, *graph.linear(inner, layer.down))
        if number + 1 in layers:
            states.append(x)
    graph.output("states", graph.op("Concat", *states, axis=0))
    graph.output("last", norm(x, weights("model.norm.weight")))
    graph.save(path)


def write_output_layer(config: dict[str, Any], weights: Weights, path: Path) -> None:
    """A graph of its own, so that it can run on a few tokens at a time."""
    graph = Graph()
    tied = config.get("tie_word_embeddings")
    weight = weights("model.embed_tokens.weight" if tied else "lm_head.weight")
    (logits,) = graph.linear(graph.input("last", FLOAT, [1, "tokens", weight.shape[1]]), weight)
    graph.output("logits", logits)
    graph.output("probabilities", graph.op("Softmax", logits))
    graph.save(path)


class _Layer:
    def __init__(self, weights: Weights, number: int) -> None:
        def get(name: str) -> Matrix:
            return weights(f"model.layers.{number}.{name}.weight")

        self.gain, self.inner_gain = get("input_layernorm"), get("post_attention_layernorm")
        self.query, self.key, self.value, self.out = (get(f"self_attn.{n}_proj") for n in "qkvo")
        self.gate, self.up, self.down = (get(f"mlp.{n}_proj") for n in ("gate", "up", "down"))

    def run_start_token(self, x: Matrix, head_width: int, epsilon: float) -> tuple[Matrix, ...]:
        """The start token's next state, key and value, in full precision.

        Every token attends to it, and its activations are hundreds of times the others', so most
        of the harm of 8 bits is done there. It never changes, so it is computed once, here.
        """

        def norm(state: Matrix, gain: Matrix) -> Matrix:
            normed: Matrix = state * gain / np.sqrt(np.mean(state**2) + epsilon)
            return normed

        key, value = (
            (weight @ norm(x, self.gain)).reshape(1, -1, 1, head_width)
            for weight in (self.key, self.value)
        )
        x = x + self.out @ value.repeat(len(self.query) // len(self.key), axis=1).ravel()
        gate, up = (weight @ norm(x, self.inner_gain) for weight in (self.gate, self.up))
        return x + self.down @ (gate * (1 + np.tanh(gate / 2)) / 2 * up), key, value
