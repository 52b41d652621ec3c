"""The fastest that this machine multiplies matrices, in operations a second."""

import tempfile
import timeit
from pathlib import Path

import numpy as np
import torch

from seamline import settings
from seamline.backbones.graph import FLOAT, Graph
from seamline.backbones.onnx_session import open_session

_SIZE = 2048


def measure() -> dict[str, float]:
    matrix = np.random.default_rng(0).standard_normal((_SIZE, _SIZE), np.float32)
    torch.set_num_threads(settings.threads())
    tensor = torch.from_numpy(matrix)
    graph = Graph()
    graph.output("y", *graph.linear(graph.input("x", FLOAT, [1, _SIZE, _SIZE]), matrix))
    with tempfile.TemporaryDirectory() as folder:
        graph.save(Path(folder) / "product.onnx")
        session = open_session(Path(folder) / "product.onnx")
    products = {
        "fp32": lambda: tensor @ tensor,
        "int8": lambda: session.run(None, {"x": matrix[None]}),
    }
    return {
        kind: 2 * _SIZE**3 / min(timeit.repeat(product, number=1, repeat=6))
        for kind, product in products.items()
    }
