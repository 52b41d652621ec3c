"""The perplexity model: one pass over a window gives its predictions and its hidden states."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from tokenizers import Tokenizer

from seamline.arrays import Floats
from seamline.backbones import hub, runtimes
from seamline.backbones.runtimes import ONNX, Runtime
from seamline.errors import SeamlineError
from seamline.progress import download_bar

# Tokens that go through the output layer at once. A whole window's logits would take 100 MB.
CHUNK = 64
_DEPTHS = ("num_hidden_layers", "n_layer", "num_layers")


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

    def fetched(self) -> Path:
        if folder := self.cached():
            return folder
        with download_bar(self.name) as watch:
            return hub.fetch(self.name, self.files, watch)

    def config(self) -> dict[str, Any]:
        config: dict[str, Any] = json.loads((self.fetched() / "config.json").read_bytes())
        return config

    def require(self, folder: Path, *files: str) -> None:
        for file in files:
            if not hub.is_whole(folder / file, self.files[file]):
                raise SeamlineError(
                    "model_unavailable",
                    f"{folder / file} is not the file that this profile was fitted on. "
                    "`seamline models pull` with the model's name downloads it again.",
                )


def describe(name: str) -> CausalSpec:
    """For a profile that is about to be fitted. It reads three layers about the middle."""
    files = hub.describe(name)
    config = CausalSpec(name, (), files).config()
    depth = next((config[key] for key in _DEPTHS if key in config), 0)
    kinds = config.get("architectures") or []
    if not depth or not any(kind.endswith(("ForCausalLM", "LMHeadModel")) for kind in kinds):
        raise SeamlineError(
            "model_unavailable", f"By its config.json, {name} is not a causal language model."
        )
    outer = round(0.28 * depth)
    return CausalSpec(name, (outer, depth // 2, depth - outer), files)


class CausalModel(Protocol):
    def run(self, ids: list[int]) -> tuple[Floats, Floats]:
        """Surprisal, entropy and rank of tokens after the first; states [layer, token, width]."""


def load(spec: CausalSpec, runtime: Runtime) -> tuple[Tokenizer, CausalModel]:
    if runtime.precision != ONNX:
        runtimes.require(runtime)
    folder = spec.fetched()
    spec.require(folder, "config.json", "tokenizer.json")
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # "<|endoftext|>" in a checked text is text.
    tokenizer.encode_special_tokens = True
    if runtime.precision == ONNX:
        from seamline.backbones.causal_onnx import OnnxCausalModel

        return tokenizer, OnnxCausalModel(spec, folder)
    from seamline.backbones.causal_torch import TorchCausalModel

    start = spec.config().get("bos_token_id")
    start = tokenizer.token_to_id("<|endoftext|>") if start is None else start
    return tokenizer, TorchCausalModel(spec, folder, runtime, start)
