"""The perplexity model: one pass over a window gives its predictions and its hidden states."""

import logging
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from tokenizers import Tokenizer

from seamline import extras, settings
from seamline.arrays import Floats
from seamline.backbones import hub
from seamline.errors import SeamlineError

# Tokens that go through the output layer at once. A whole window's logits would take 100 MB.
CHUNK = 64

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CausalSpec:
    """A model on the hub, the hash of the weights that were fitted on, and the layers read."""

    name: str
    sha256: str
    layers: tuple[int, ...]

    def require_weights(self, folder: Path) -> None:
        if hub.sha256(folder / "model.safetensors") != self.sha256:
            raise SeamlineError(
                "model_unavailable",
                f"The weights of {self.name} are not those that this profile was fitted on. "
                f"Delete {folder.parents[1]} to download them again.",
            )


class CausalModel(Protocol):
    device: str

    def run(self, ids: list[int]) -> tuple[Floats, Floats]:
        """Surprisal, entropy and rank of tokens after the first; states [layer, token, width]."""


def load(spec: CausalSpec) -> tuple[Tokenizer, CausalModel]:
    folder = hub.fetch(spec.name)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    # "<|endoftext|>" in a checked text is text.
    tokenizer.encode_special_tokens = True
    device = _choose_device()
    if device == "cpu":
        from seamline.backbones.causal_onnx import OnnxCausalModel

        return tokenizer, OnnxCausalModel(spec, folder)
    extras.require("torch", f"SEAMLINE_DEVICE={device}")
    from seamline.backbones.causal_torch import TorchCausalModel

    return tokenizer, TorchCausalModel(spec, folder, device.removesuffix("-fp32"))


def _choose_device() -> str:
    if (device := settings.device()) != "auto":
        return device
    # Importing torch takes seconds, so it is asked only where a GPU is likely.
    if not (sys.platform == "darwin" or shutil.which("nvidia-smi")):
        return "cpu"
    if not extras.installed("torch"):
        _log.info("Running on the CPU. A GPU needs the extra `torch`.")
        return "cpu"
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"
