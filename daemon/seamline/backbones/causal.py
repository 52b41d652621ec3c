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
from seamline.progress import download_bar

# Tokens that go through the output layer at once. A whole window's logits would take 100 MB.
CHUNK = 64

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CausalSpec:
    """A model on the hub, the layers that are read, and the files that were fitted on."""

    name: str
    layers: tuple[int, ...]
    files: dict[str, hub.File]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files.values())

    def cached(self) -> Path | None:
        return hub.cached(self.name, self.files)

    def require(self, folder: Path, *files: str) -> None:
        for file in files:
            if not hub.is_whole(folder / file, self.files[file]):
                raise SeamlineError(
                    "model_unavailable",
                    f"{folder / file} is not the file that this profile was fitted on. "
                    "`seamline models pull` with the model's name downloads it again.",
                )


class CausalModel(Protocol):
    device: str

    def run(self, ids: list[int]) -> tuple[Floats, Floats]:
        """Surprisal, entropy and rank of tokens after the first; states [layer, token, width]."""


def load(spec: CausalSpec) -> tuple[Tokenizer, CausalModel]:
    if not (folder := spec.cached()):
        with download_bar(spec.name) as watch:
            folder = hub.fetch(spec.name, spec.files, watch)
    spec.require(folder, "config.json", "tokenizer.json")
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
