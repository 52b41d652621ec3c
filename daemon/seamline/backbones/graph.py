"""Writes ONNX graphs whose matrix products run in 8-bit integers.

The stock quantizers give a whole window one activation scale, so one loud token drowns the rest,
and a token's score depends on the text after it. Here each token has a scale of its own.
"""

import functools
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from seamline.storage import replacing

MICROSOFT = "com.microsoft"
FLOAT, INT32, INT64 = TensorProto.FLOAT, TensorProto.INT32, TensorProto.INT64

# Without VNNI, x86 adds two products in 16 bits. 2 * 255 * 64 is the most that cannot overflow.
_WEIGHT_LEVELS = 64
_BLOCK = 32


def quantize_rows(
    matrix: NDArray[Any], levels: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = (np.abs(matrix).max(axis=1).clip(min=1e-12) / levels).astype(np.float32)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


@functools.cache
def _hadamard() -> NDArray[np.float32]:
    matrix = np.ones((1, 1), np.float32)
    while len(matrix) < _BLOCK:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return matrix / np.float32(_BLOCK**0.5)


def turned(weight: NDArray[np.float32]) -> NDArray[np.float32]:
    """Turning twice gives the weight back."""
    found: NDArray[np.float32] = (weight.reshape(-1, _BLOCK) @ _hadamard()).reshape(weight.shape)
    return found


class Graph:
    """Values are named by strings. An array given in a value's place becomes a constant."""

    def __init__(self) -> None:
        self._model = helper.make_model(
            helper.make_graph([], "seamline", [], []),
            opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(MICROSOFT, 1)],
            ir_version=9,
        )
        self._graph = self._model.graph

    def input(self, name: str, kind: int, shape: list[int | str]) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, FLOAT, None))

    def constant(self, array: Any) -> str:
        name = f"c{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(array), name))
        return name

    def ops(self, kind: str, count: int, *inputs: Any, **attributes: Any) -> list[str]:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        outputs = [f"v{len(self._graph.node)}_{i}" for i in range(count)]
        self._graph.node.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def linear(self, x: str, *weights: NDArray[np.float32]) -> list[str]:
        """`x @ weight.T` for each weight, with `x` of shape [1, tokens, width]."""
        # An orthogonal rotation of both sides leaves the product as it is, and spreads the few very
        # large channels over their neighbours, which is what lets 8 bits hold them.
        width = weights[0].shape[1]
        blocks = self.op("Reshape", x, ints(-1, _BLOCK))
        x = self.op("Reshape", self.op("MatMul", blocks, _hadamard()), ints(1, -1, width))
        peak = self.op("ReduceMax", self.op("Abs", x), ints(-1))
        peak = self.op("Add", peak, np.float32(1e-12))
        step, zero = np.float32(1 / 127), np.uint8(128)
        small = self.op("QuantizeLinear", self.op("Div", x, peak), step, zero)
        products = []
        for weight in weights:
            levels, scales = quantize_rows(turned(weight), _WEIGHT_LEVELS)
            product = self.op(
                "MatMulIntegerToFloat", small, levels.T, step, scales, zero, domain=MICROSOFT
            )
            products.append(self.op("Mul", product, peak))
        return products

    def save(self, path: Path) -> None:
        with replacing(path) as draft:
            onnx.save(self._model, draft)


def ints(*values: int) -> NDArray[np.int64]:
    return np.array(values, np.int64)
