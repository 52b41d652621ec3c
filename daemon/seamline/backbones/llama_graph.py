"""Turns a Llama-style model's published weights into 8-bit ONNX graphs, without torch."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seamline.backbones.graph import FLOAT, INT32, INT64, MICROSOFT, Graph, ints

Matrix = NDArray[np.float32]
Weights = Callable[[str], Matrix]

_POSITIONS = 2048


def write_body(
    config: dict[str, Any], weights: Weights, layers: Sequence[int], path: Path, blocks: int = 1
) -> None:
    """From the token `ids` that follow the start token, to `states` at `layers` and the `last`.

    ONNX Runtime attends to every token and then masks the later ones. Reading in `blocks` spares
    it most of those. The number of tokens must be a multiple of theirs.
    """
    graph = Graph()
    ids = graph.input("ids", INT64, [1, "tokens"])
    count = graph.op("Cast", graph.op("Shape", ids, start=1), to=INT32)
    block, attention = graph.op("Div", count, np.int32(blocks)), _attention(graph, config)
    ends = [graph.op("Mul", block, np.int32(number + 1)) for number in range(blocks)]
    totals = [graph.op("Add", end, np.int32(1)) for end in ends]

    def attend(qkv: str, *start: Matrix) -> str:
        cache: Sequence[str | Matrix] = start
        parts, attended = graph.ops("Split", blocks, qkv, axis=1, num_outputs=blocks), []
        for part, end, total in zip(parts, ends, totals, strict=True):
            found, *cache = attention(part, *cache, end, total)
            attended.append(found)
        return graph.op("Concat", *attended, axis=1)

    *states, last = _stack(graph, config, weights, ids, attend)
    graph.output("states", graph.op("Concat", *(states[n - 1] for n in layers), axis=0))
    graph.output("last", last)
    graph.save(path)


def write_writer(config: dict[str, Any], weights: Weights, path: Path) -> Matrix:
    """For writing on: from each text's next `ids` and its `memory` of the earlier ones, to `last`.

    `latest` is each text's last position. Returns the start token's memories, with which all begin.
    """
    graph = Graph()
    ids = graph.input("ids", INT64, ["texts", "tokens"])
    latest, attention = graph.input("latest", INT32, ["texts"]), _attention(graph, config)
    total = graph.op("Add", graph.op("ReduceMax", latest), np.int32(1))
    by_text = graph.op("Concat", graph.op("Shape", ids), ints(-1), axis=0)
    starts: list[Matrix] = []

    def attend(qkv: str, *start: Matrix) -> str:
        numbers = len(starts), len(starts) + 1
        _, heads, _, width = start[0].shape
        past = [graph.input(f"memory{n}", FLOAT, ["texts", heads, "room", width]) for n in numbers]
        attended, *present = attention(graph.op("Reshape", qkv, by_text), *past, latest, total)
        for number, memory in zip(numbers, present, strict=True):
            graph.output(f"grown{number}", memory)
        starts.extend(start)
        return attended

    graph.output(
        "last", _stack(graph, config, weights, graph.op("Reshape", ids, ints(1, -1)), attend)[-1]
    )
    graph.save(path)
    return np.array(starts)


def _attention(graph: Graph, config: dict[str, Any]) -> Callable[..., list[str]]:
    heads, key_heads = config["num_attention_heads"], config["num_key_value_heads"]
    head_width = config["hidden_size"] // heads
    frequencies = float(config["rope_theta"]) ** -(np.arange(0, head_width, 2) / head_width)
    angles = np.outer(np.arange(_POSITIONS), frequencies)
    rotary = [graph.constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]
    settings = {"num_heads": heads, "kv_num_heads": key_heads, "do_rotary": 1, "domain": MICROSOFT}
    return lambda qkv, *past: graph.ops(
        "GroupQueryAttention", 3, qkv, "", "", *past, *rotary, **settings
    )


def _stack(
    graph: Graph, config: dict[str, Any], weights: Weights, ids: str, attend: Callable[..., str]
) -> list[str]:
    """Each layer's states, and the last normed. `attend` also gets the start's key and value."""
    head_width = config["hidden_size"] // config["num_attention_heads"]
    epsilon = config["rms_norm_eps"]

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
        x = graph.op("Add", x, *graph.linear(attend(qkv, key, value), layer.out))
        gate, up = graph.linear(norm(x, layer.inner_gain), layer.gate, layer.up)
        inner = graph.op("Mul", graph.op("QuickGelu", gate, alpha=1.0, domain=MICROSOFT), up)
        x = graph.op("Add", x, *graph.linear(inner, layer.down))
        states.append(x)
    return [*states, norm(x, weights("model.norm.weight"))]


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
