"""Runs the encoder's ONNX graph through torch, which is how it gets onto a GPU.

ONNX Runtime has no CUDA kernel for its 8-bit products. Following the graph step by step, rounding
included, also keeps the scores those that the heads were fitted on.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from torch import Tensor
from torch.nn import functional


def _attention(query: Tensor, key: Tensor, value: Tensor, num_heads: int) -> Tensor:
    split = (x.unflatten(2, (num_heads, -1)).transpose(1, 2) for x in (query, key, value))
    return functional.scaled_dot_product_attention(*split).transpose(1, 2).flatten(2)


def _product(x: Tensor, levels: Tensor, step: Tensor, scales: Tensor, zero: Tensor) -> Tensor:
    # The sums stay under 2**24, so floats hold them exactly.
    return (x - zero) @ levels.float() * (step * scales)


# Each covers only the way in which the graph's writers use it.
_OPERATIONS: dict[str, Callable[..., Tensor]] = {
    "Abs": torch.abs,
    "Add": torch.add,
    "Cast": lambda x, to: x.float(),
    "Div": torch.div,
    "Gather": lambda table, ids: table[ids],
    "Gelu": functional.gelu,
    "Identity": lambda x: x,
    "LayerNormalization": lambda x, gain, bias, epsilon: functional.layer_norm(
        x, gain.shape, gain, bias, epsilon
    ),
    "MatMul": torch.matmul,
    "MatMulIntegerToFloat": _product,
    "Mul": torch.mul,
    "MultiHeadAttention": _attention,
    "QuantizeLinear": lambda x, step, zero: ((x / step).round() + zero).clamp(0, 255),
    "ReduceMax": lambda x, axes: x.amax(axes, keepdim=True),
    "ReduceSum": lambda x, axes: x.sum(axes, keepdim=True),
    "Relu": torch.relu,
    "Reshape": torch.reshape,
    "Shape": lambda x, start: x.shape[start:],
    "Slice": lambda x, start, end: x[start[0] : end[0]],
    "Sqrt": torch.sqrt,
    "Sub": torch.sub,
    "Transpose": lambda x, perm: x.permute(perm),
}


class TorchGraph:
    """Has the `run` of an ONNX Runtime session."""

    def __init__(self, path: Path, device: str) -> None:
        graph, self._device = onnx.load(path).graph, device
        arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
        # Shapes and axes stay in Python, or each use would wait for the device.
        self._constants = {
            name: array.tolist() if array.dtype == "int64" else torch.tensor(array, device=device)
            for name, array in arrays.items()
        }
        self._outputs = [output.name for output in graph.output]
        last_use = {name: place for place, node in enumerate(graph.node) for name in node.input}
        self._steps = [
            (
                _OPERATIONS[node.op_type],
                list(node.input),
                {a.name: helper.get_attribute_value(a) for a in node.attribute},
                node.output[0],
                {name for name in node.input if last_use[name] == place},
            )
            for place, node in enumerate(graph.node)
        ]

    @torch.inference_mode()
    def run(self, _outputs: None, inputs: dict[str, NDArray[Any]]) -> list[NDArray[Any]]:
        given = {name: torch.tensor(array, device=self._device) for name, array in inputs.items()}
        values = self._constants | given
        for operation, operands, attributes, result, spent in self._steps:
            values[result] = operation(*(values[name] for name in operands), **attributes)
            for name in spent:
                del values[name]
        return [values[name].cpu().numpy() for name in self._outputs]
