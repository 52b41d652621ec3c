"""Names a perplexity model on the hub, and the layers of it that are read."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from seamline.backbones import converted, hub
from seamline.backbones.checksums import File, is_whole
from seamline.errors import SeamlineError
from seamline.progress import download_bar

# Tokens that go through the output layer at once. A whole window's logits would take 100 MB.
CHUNK = 64
_END = "<|endoftext|>"
_READ_AT = (0.2, 0.4, 0.53)
_DEPTHS = ("num_hidden_layers", "n_layer", "num_layers")


@dataclass(frozen=True)
class CausalSpec:
    """A model on the hub, the layers that are read, and the files that were fitted on."""

    name: str
    layers: tuple[int, ...]
    files: dict[str, File]
    commit: str | None = field(default=None, repr=False, compare=False)
    """Where the files are fetched from. Their hashes alone say which model this is."""

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files.values())

    def cached(self) -> Path | None:
        return hub.cached(self.name, self.files, self.commit)

    def fetched(self) -> Path:
        if folder := self.cached():
            return folder
        with download_bar(self.name) as watch:
            return self.fetch(watch)

    def fetch(self, watch: hub.Watch = lambda *_: None) -> Path:
        """Hash the files, and download those that are missing or damaged."""
        return hub.fetch(self.name, self.files, watch, self.commit)

    def own_folder(self) -> Path:
        return hub.own_folder(self.name, self.files)

    def damaged(self) -> list[Path]:
        """The downloaded and the converted files that are no longer what they were."""
        source = self.cached()
        downloaded = {source / name: file for name, file in self.files.items()} if source else {}
        changed = [path for path, file in downloaded.items() if not is_whole(path, file)]
        return changed + converted.damaged(self.own_folder())

    def config(self) -> dict[str, Any]:
        config: dict[str, Any] = json.loads((self.fetched() / "config.json").read_bytes())
        return config

    def start_token(self) -> int | None:
        """The token that a text is read after, if the model has one."""
        start: int | None = self.config().get("bos_token_id")
        if start is None:
            start = Tokenizer.from_file(str(self.fetched() / "tokenizer.json")).token_to_id(_END)
        return start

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
    commit, files = hub.pin(name)
    config = CausalSpec(name, (), files, commit).config()
    depth = next((config[key] for key in _DEPTHS if key in config), 0)
    kinds = config.get("architectures") or []
    if not depth or not any(kind.endswith(("ForCausalLM", "LMHeadModel")) for kind in kinds):
        raise SeamlineError(
            "model_unavailable", f"By its config.json, {name} is not a causal language model."
        )
    layers = tuple(max(round(share * depth), 1) for share in _READ_AT)
    return CausalSpec(name, layers, files, commit)
