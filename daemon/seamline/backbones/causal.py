"""Names a perplexity model on the hub, and the layers of it that are read."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seamline.backbones import hub
from seamline.backbones.checksums import File, is_whole
from seamline.errors import SeamlineError
from seamline.progress import download_bar

# Tokens that go through the output layer at once. A whole window's logits would take 100 MB.
CHUNK = 64
_READ_AT = (0.2, 0.4, 0.53)
_DEPTHS = ("num_hidden_layers", "n_layer", "num_layers")


@dataclass(frozen=True)
class CausalSpec:
    """A model on the hub, the layers that are read, and the files that were fitted on."""

    name: str
    layers: tuple[int, ...]
    files: dict[str, File]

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
            if not is_whole(folder / file, self.files[file]):
                raise SeamlineError(
                    "model_unavailable",
                    f"{folder / file} is not the file that this profile was fitted on. "
                    "`seamline models pull` with the model's name downloads it again.",
                )


def describe(name: str) -> CausalSpec:
    """For a profile that is about to be fitted. It reads three layers up to the middle."""
    files = hub.describe(name)
    config = CausalSpec(name, (), files).config()
    depth = next((config[key] for key in _DEPTHS if key in config), 0)
    kinds = config.get("architectures") or []
    if not depth or not any(kind.endswith(("ForCausalLM", "LMHeadModel")) for kind in kinds):
        raise SeamlineError(
            "model_unavailable", f"By its config.json, {name} is not a causal language model."
        )
    return CausalSpec(name, tuple(max(round(share * depth), 1) for share in _READ_AT), files)
