"""Writes the fine-tuned encoder as an 8-bit ONNX graph."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seamline.backbones.graph import FLOAT, INT64, MICROSOFT, Graph, ints, quantize_rows
from seamline.training.encoder import Network


def write(network: Network, path: Path) -> None:
    """From token `ids` to the network's `logits`, and the `distances` between their embeddings."""
    weights: dict[str, NDArray[Any]] = {
        name.removeprefix("bert."): value.numpy() for name, value in network.state_dict().items()
    }
    config, graph = network.bert.config, Graph()

    def norm(x: str, name: str) -> str:
        gain, bias = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        return graph.op("LayerNormalization", x, gain, bias, epsilon=config.layer_norm_eps)

    def dense(x: str, *names: str) -> list[str]:
        products = graph.linear(x, *(weights[f"{name}.weight"] for name in names))
        biases = (weights[f"{name}.bias"] for name in names)
        return [graph.op("Add", *pair) for pair in zip(products, biases, strict=True)]

    def add_and_norm(x: str, branch: str, name: str) -> str:
        return norm(graph.op("Add", x, *dense(branch, f"{name}.dense")), name)

    ids = graph.input("ids", INT64, [1, "tokens"])
    levels, scales = quantize_rows(weights["embeddings.word_embeddings.weight"], 127)
    words = graph.op("Cast", graph.op("Gather", levels, ids), to=FLOAT)
    words = graph.op("Mul", words, graph.op("Gather", scales[:, None], ids))
    places = weights["embeddings.position_embeddings.weight"]
    places = places + weights["embeddings.token_type_embeddings.weight"][0]
    used = graph.op("Slice", places, ints(0), graph.op("Shape", ids, start=1))
    x = norm(graph.op("Add", words, used), "embeddings")
    for number in range(config.num_hidden_layers):
        layer = f"encoder.layer.{number}"
        if number == config.num_hidden_layers // 2:
            # Fine-tuning flattens the last layers into the answer. The middle keeps its geometry.
            middle = x
        qkv = dense(x, *(f"{layer}.attention.self.{part}" for part in ("query", "key", "value")))
        heads = config.num_attention_heads
        attended = graph.op("MultiHeadAttention", *qkv, num_heads=heads, domain=MICROSOFT)
        x = add_and_norm(x, attended, f"{layer}.attention.output")
        inner = graph.op("Gelu", *dense(x, f"{layer}.intermediate.dense"), domain=MICROSOFT)
        x = add_and_norm(x, inner, f"{layer}.output")
    weight, bias = (
        np.concatenate([weights[f"head.{part}"], weights[f"family.{part}"]])
        for part in ("weight", "bias")
    )
    graph.output("logits", graph.op("Add", graph.op("MatMul", x, weight.T), bias))
    graph.output("distances", _distances(graph, middle))
    graph.save(path)


def _distances(graph: Graph, points: str) -> str:
    """Euclidean. They are part of the graph, so that they are computed where the encoder runs."""
    products = graph.op("MatMul", points, graph.op("Transpose", points, perm=[0, 2, 1]))
    squares = graph.op("ReduceSum", graph.op("Mul", points, points), ints(2))
    sums = graph.op("Add", squares, graph.op("Transpose", squares, perm=[0, 2, 1]))
    apart = graph.op("Sub", sums, graph.op("Add", products, products))
    return graph.op("Sqrt", graph.op("Relu", apart))
