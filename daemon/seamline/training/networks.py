"""Fits the small networks that slide along a text's sentences."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.utils.rnn import pad_sequence

from seamline.arrays import Floats
from seamline.detect.network import Network

# From outputs [text, sentence, output], labels and a mask of real sentences [text, sentence].
Loss = Callable[[Tensor, Tensor, Tensor], Tensor]

_BATCH = 64


@dataclass(frozen=True)
class Design:
    layers: Sequence[tuple[int, int]]
    """How many sentences each layer spans, and its number of outputs."""
    loss: Loss
    epochs: int
    learning_rate: float
    weight_decay: float
    dropout: float = 0.0


def sentence_loss(outputs: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
    """The first output is for machine text, the second for a switch to it."""
    switches, later = (labels[:, 1:] > labels[:, :-1]).float(), mask[:, 1:]
    return cross_entropy(outputs[..., 0][mask], labels[mask]) + cross_entropy(
        outputs[:, 1:, 1][later] - 2, switches[later]
    )


def chain_loss(outputs: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
    """The negative log-probability of the true labels under `detect.decoder`'s chain."""
    machine, on, off = outputs.unbind(dim=2)
    before = nn.functional.pad(labels, (1, 0))[:, :-1]
    truth = machine * labels + on * (labels > before) + off * (labels < before)
    as_human, as_machine = torch.zeros(len(labels)), torch.full((len(labels),), -1e4)
    for i in range(labels.shape[1]):
        human_next = torch.logaddexp(as_human, as_machine + off[:, i])
        machine_next = torch.logaddexp(as_human + on[:, i], as_machine) + machine[:, i]
        as_human = human_next.where(mask[:, i], as_human)
        as_machine = machine_next.where(mask[:, i], as_machine)
    return (torch.logaddexp(as_human, as_machine) - (truth * mask).sum(dim=1)).mean()


def fit(design: Design, rows: Sequence[Floats], labels: Sequence[Sequence[bool]]) -> Network:
    torch.manual_seed(0)
    stacked = np.vstack(rows).astype(np.float32)
    mean, scale = stacked.mean(axis=0), stacked.std(axis=0) + np.float32(1e-3)
    inputs = torch.from_numpy((stacked - mean) / scale).split([len(text) for text in rows])
    targets = [torch.tensor(text, dtype=torch.float) for text in labels]
    widths = [len(mean), *(width for _, width in design.layers)]
    layers = [
        nn.Linear(span * width, outputs)
        for (span, outputs), width in zip(design.layers, widths, strict=False)
    ]
    optimizer = torch.optim.AdamW(
        nn.ModuleList(layers).parameters(), weight_decay=design.weight_decay
    )
    steps = max(design.epochs * math.ceil(len(rows) / _BATCH), 20)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, design.learning_rate, steps)
    waiting: list[Tensor] = []
    for _ in range(steps):
        waiting = waiting or list(torch.randperm(len(rows)).split(_BATCH))
        batch = waiting.pop().tolist()
        x = pad_sequence([inputs[i] for i in batch], batch_first=True)
        y = pad_sequence([targets[i] for i in batch], batch_first=True, padding_value=-1)
        loss = design.loss(_forward(design, layers, x, y >= 0), y.clamp(min=0), y >= 0)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    fitted = [
        (layer.weight.detach().numpy().T.reshape(span, -1, outputs), layer.bias.detach().numpy())
        for layer, (span, outputs) in zip(layers, design.layers, strict=True)
    ]
    return Network(mean, scale, fitted)


def _forward(design: Design, layers: Sequence[nn.Linear], x: Tensor, mask: Tensor) -> Tensor:
    for number, (layer, (span, _)) in enumerate(zip(layers, design.layers, strict=True)):
        if number:
            x = nn.functional.dropout(x.relu(), design.dropout) * mask[..., None]
        if span > 1:
            padded = nn.functional.pad(x, (0, 0, span // 2, span // 2))
            x = torch.cat([padded[:, at : at + x.shape[1]] for at in range(span)], dim=2)
        x = layer(x)
    return x
