"""The loop that fine-tunes a network, with a checkpoint from which a stopped run goes on."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from seamline.backbones import bfloat16
from seamline.progress import track
from seamline.storage import replacing

_SAVE_EVERY_SECONDS = 120

Batch = TypeVar("Batch")


def device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def mixed_precision() -> torch.autocast:
    return bfloat16.where_faster(device())


def run(
    network: nn.Module,
    batches: Sequence[Batch],
    loss: Callable[[Batch], Tensor],
    rate: float,
    checkpoint: Path,
    label: str,
    scales: Sequence[float] = (),
) -> None:
    """`scales` multiplies the rate for each parameter that is trained."""
    trained = [p for p in network.parameters() if p.requires_grad]
    groups = [{"params": [p]} for p in trained] if scales else [{"params": trained}]
    optimizer = torch.optim.AdamW(groups, fused=True)
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["done"]
    saved, steps = time.monotonic(), len(batches)
    for step in track(range(done, steps), label, steps, done):
        warm_up, decay = (step + 1) / (0.05 * steps), (steps - step) / (0.7 * steps)
        for group, scale in zip(optimizer.param_groups, scales or [1], strict=True):
            group["lr"] = scale * rate * min(warm_up, decay, 1)
        loss(batches[step]).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if time.monotonic() - saved > _SAVE_EVERY_SECONDS or step + 1 == steps:
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            with replacing(checkpoint) as draft:
                torch.save({**state, "done": step + 1}, draft)
            saved = time.monotonic()
