"""Exports the fine-tuned encoder as an 8-bit ONNX graph, and imports it to continue training."""

from pathlib import Path
from typing import Any

import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper

from seamline.backbones.graph import FLOAT, INT64, MICROSOFT, Graph, ints, quantize_rows, turned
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
            # Dimensions use the middle layer, since fine-tuning collapses the last ones.
            middle = x
        qkv = dense(x, *(f"{layer}.attention.self.{part}" for part in ("query", "key", "value")))
        heads = config.num_attention_heads
        attended = graph.op("MultiHeadAttention", *qkv, num_heads=heads, domain=MICROSOFT)
        x = add_and_norm(x, attended, f"{layer}.attention.output")
        inner = graph.op("Gelu", *dense(x, f"{layer}.intermediate.dense"), domain=MICROSOFT)
        x = add_and_norm(x, inner, f"{layer}.output")
    weight, bias = weights["head.weight"], weights["head.bias"]
    graph.output("logits", graph.op("Add", graph.op("MatMul", x, weight.T), bias))
    graph.output("distances", _distances(graph, middle))
    graph.save(path)


def read(network: Network, path: Path) -> None:
    """Give `network` the weights in a graph that `write` made, but for the fixed word vectors."""
    graph = onnx.load(path).graph
    constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}

    def inputs(kind: str) -> list[list[NDArray[Any]]]:
        nodes = [node for node in graph.node if node.op_type == kind]
        return [[constants[name] for name in node.input if name in constants] for node in nodes]

    def put(parameter: torch.Tensor, values: NDArray[Any]) -> None:
        parameter.data[: len(values)] = torch.tensor(values)

    # The graph has each kind of layer in the order of the network's modules.
    *dense, head = (m for m in network.modules() if isinstance(m, torch.nn.Linear))
    norms = [m for m in network.modules() if isinstance(m, torch.nn.LayerNorm)]
    biases = [found[0] for found in inputs("Add") if found and found[0].ndim == 1]
    for layer, (levels, _, scales, _) in zip(dense, inputs("MatMulIntegerToFloat"), strict=True):
        put(layer.weight, turned(levels.T * scales[:, None]))
    put(head.weight, [found[0] for found in inputs("MatMul") if found][-1].T)
    for layer, bias in zip([*dense, head], biases, strict=True):
        put(layer.bias, bias)
    for norm, (gain, bias) in zip(norms, inputs("LayerNormalization"), strict=True):
        put(norm.weight, gain)
        put(norm.bias, bias)
    embeddings = network.bert.embeddings
    put(embeddings.position_embeddings.weight, inputs("Slice")[0][0])
    embeddings.token_type_embeddings.weight.data.zero_()


def _distances(graph: Graph, points: str) -> str:
    """Euclidean. They are part of the graph, so that they are computed where the encoder runs."""
    products = graph.op("MatMul", points, graph.op("Transpose", points, perm=[0, 2, 1]))
    squares = graph.op("ReduceSum", graph.op("Mul", points, points), ints(2))
    sums = graph.op("Add", squares, graph.op("Transpose", squares, perm=[0, 2, 1]))
    apart = graph.op("Sub", sums, graph.op("Add", products, products))
    return graph.op("Sqrt", graph.op("Relu", apart))
