"""Turns a causal model's published weights into 8-bit ONNX graphs, without torch."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from seamline.backbones.graph import FLOAT, INT32, INT64, MICROSOFT, Graph, ints
from seamline.backbones.layers import BY_MODEL_TYPE, Attend, Matrix, Weights

_POSITIONS = 2048


def write_body(
    config: dict[str, Any], weights: Weights, layers: Sequence[int], path: Path, blocks: int = 1
) -> None:
    """Export the graph from token `ids` to the hidden `states` at `layers`, and the `last` ones.

    ONNX Runtime attends to every token and then masks the later ones. Splitting the tokens into
    `blocks` saves most of that work. The number of tokens must be a multiple of `blocks`.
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
    """Export the generation graph, with a KV cache (the inputs named `memory`).

    `latest` is each text's last position. Returns the start token's KV cache.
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
    heads, key_heads = config["num_attention_heads"], config.get("num_key_value_heads")
    share = config.get("partial_rotary_factor", 0.5) if config["model_type"] == "phi" else 1
    rotated = int(config["hidden_size"] // heads * share)
    frequencies = float(config["rope_theta"]) ** -(np.arange(0, rotated, 2) / rotated)
    angles = np.outer(np.arange(_POSITIONS), frequencies)
    rotary = [graph.constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]
    settings = {"num_heads": heads, "kv_num_heads": key_heads or heads, "do_rotary": 1}
    return lambda qkv, *past: graph.ops(
        "GroupQueryAttention", 3, qkv, "", "", *past, *rotary, domain=MICROSOFT, **settings
    )


def _stack(
    graph: Graph, config: dict[str, Any], weights: Weights, ids: str, attend: Attend
) -> list[str]:
    """Each layer's hidden states, and then the last layer's after the final norm."""
    by_head = 1, -1, 1, config["hidden_size"] // config["num_attention_heads"]

    def attend_by_head(qkv: str, key: Matrix, value: Matrix) -> str:
        return attend(qkv, key.reshape(by_head), value.reshape(by_head))

    embeddings = weights("model.embed_tokens.weight")
    start = embeddings[config["bos_token_id"]].copy()
    x = graph.op("Cast", graph.op("Gather", embeddings.astype(np.float16), ids), to=FLOAT)
    del embeddings
    layers, states = BY_MODEL_TYPE[config["model_type"]](graph, config, weights), []
    for number in range(config["num_hidden_layers"]):
        x, start = layers.layer(number, x, start, attend_by_head)
        states.append(x)
    return [*states, layers.final_norm(x)]


def write_output_layer(config: dict[str, Any], weights: Weights, path: Path) -> None:
    """A graph of its own, so that it can run on a few tokens at a time."""
    graph = Graph()
    tied = config.get("tie_word_embeddings")
    weight = weights("model.embed_tokens.weight" if tied else "lm_head.weight")
    (logits,) = graph.linear(graph.input("last", FLOAT, [1, "tokens", weight.shape[1]]), weight)
    if config["model_type"] == "phi":
        logits = graph.op("Add", logits, weights("lm_head.bias"))
    graph.output("logits", logits)
    graph.output("probabilities", graph.op("Softmax", logits))
    graph.save(path)
