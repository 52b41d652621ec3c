"""The small 1-D convolutional networks, in PyTorch for training."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from seamline.arrays import Floats
from seamline.features.network import Network

Item = TypeVar("Item")
_FEWEST_STEPS = 20


@dataclass(frozen=True)
class Schedule:
    epochs: float
    batch: int
    learning_rate: float
    weight_decay: float


class Sliding(nn.Module):
    """`layers` gives each layer's kernel size and its number of outputs."""

    def __init__(self, width: int, layers: Sequence[tuple[int, int]], dropout: float = 0) -> None:
        super().__init__()
        self._width, self._spans, self._dropout = width, [span for span, _ in layers], dropout
        widths = [width, *(outputs for _, outputs in layers)]
        self.linear = [nn.Linear(s * w, o) for (s, o), w in zip(layers, widths, strict=False)]
        self.layers = nn.ModuleList(self.linear)

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        """`x` is [..., row, width]. `mask` tells real rows from padding, which must be zero."""
        for number, (layer, span) in enumerate(zip(self.linear, self._spans, strict=True)):
            if number:
                x = functional.dropout(x.relu(), self._dropout, self.training)
                x = x if mask is None else x * mask[..., None]
            if span > 1:
                padded = functional.pad(x, (0, 0, span // 2, span // 2))
                x = torch.cat([padded.narrow(-2, at, x.shape[-2]) for at in range(span)], dim=-1)
            x = layer(x)
        return x

    def take(self, network: Network) -> None:
        """Copy the weights of a network of the same shape."""
        for layer, (kernel, bias) in zip(self.linear, network.layers, strict=True):
            layer.weight.data = torch.tensor(kernel.reshape(-1, len(bias)).T).contiguous()
            layer.bias.data = torch.tensor(bias)

    def exported(self, mean: Floats | float = 0, scale: Floats | float = 1) -> Network:
        """`mean` and `scale` are those that the training rows were standardised by."""
        layers = []
        for layer, span in zip(self.linear, self._spans, strict=True):
            kernel = layer.weight.detach().numpy().T.reshape(span, -1, layer.out_features)
            # Rounded as it will be stored, so that later stages are fitted on what ships.
            stored = np.ascontiguousarray(kernel.astype(np.float16), np.float32)
            layers.append((stored, layer.bias.detach().numpy().copy()))
        ones = np.ones(self._width, np.float32)
        return Network((ones * mean).astype(np.float32), (ones * scale).astype(np.float32), layers)


def fit(
    network: nn.Module,
    items: Sequence[Item],
    loss: Callable[[list[Item]], Tensor],
    schedule: Schedule,
    after_epoch: Callable[[], None] = lambda: None,
) -> None:
    rng = random.Random(0)
    optimizer = torch.optim.AdamW(
        network.parameters(), weight_decay=schedule.weight_decay, fused=True
    )
    per_epoch = math.ceil(len(items) / schedule.batch)
    steps = max(round(schedule.epochs * per_epoch), _FEWEST_STEPS)
    waiting: list[Item] = []
    for step in range(steps):
        waiting = waiting or rng.sample(items, len(items))
        batch, waiting = waiting[: schedule.batch], waiting[schedule.batch :]
        share = min((step + 1) / (0.05 * steps), (steps - step) / (0.95 * steps), 1)
        optimizer.param_groups[0]["lr"] = schedule.learning_rate * share
        network.train()
        loss(batch).backward()
        optimizer.step()
        optimizer.zero_grad()
        network.eval()
        if step + 1 == steps or (not waiting and steps > _FEWEST_STEPS):
            after_epoch()
