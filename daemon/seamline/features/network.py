"""A small network that slides along a text's tokens or sentences."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from seamline.arrays import Floats


@dataclass(frozen=True)
class Network:
    """Convolutions with ReLU between them. A kernel is [offset, inputs, outputs], zero-padded."""

    mean: Floats
    scale: Floats
    layers: list[tuple[Floats, Floats]]

    def __call__(self, rows: Floats) -> Floats:
        x: Floats = (rows.astype(np.float32) - self.mean) / self.scale
        for number, (kernel, bias) in enumerate(self.layers):
            count, reach = len(x), len(kernel) // 2
            x = np.maximum(x, 0) if number else x
            padded = np.pad(x, ((reach, reach), (0, 0))) if reach else x
            x = bias + sum(padded[at : at + count] @ weight for at, weight in enumerate(kernel))
        return x

    def arrays(self, name: str) -> dict[str, Floats]:
        """Kernels are stored in half precision."""
        arrays = {f"{name}.mean": self.mean, f"{name}.scale": self.scale}
        for number, (kernel, bias) in enumerate(self.layers):
            arrays |= {
                f"{name}.kernel{number}": kernel.astype(np.float16),
                f"{name}.bias{number}": bias,
            }
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats], name: str) -> "Network":
        depth = sum(key.startswith(f"{name}.kernel") for key in arrays)
        kernels = (arrays[f"{name}.kernel{n}"] for n in range(depth))
        layers = [
            (kernel.astype(np.promote_types(kernel.dtype, np.float32)), arrays[f"{name}.bias{n}"])
            for n, kernel in enumerate(kernels)
        ]
        return cls(arrays[f"{name}.mean"], arrays[f"{name}.scale"], layers)
