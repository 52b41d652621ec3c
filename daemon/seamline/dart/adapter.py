"""Stores the compact parser as quantized weight deltas from a model on the hub."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from safetensors.numpy import load_file, save_file
from tokenizers import AddedToken, Regex, Tokenizer, decoders

from seamline.arrays import Floats
from seamline.backbones import converted, hub
from seamline.backbones.checksums import File, sha256
from seamline.dart import records
from seamline.errors import SeamlineError
from seamline.storage import replacing, write_text

FORMAT = 1
DESCRIPTION, CHANGES = "parser.json", "changes.npz"
MOST_WORD_PIECES, MOST_GRAPH_PIECES = 100, 256
EMBEDDINGS, ADDED = "shared.weight", "added"

_MERGED = ("model.safetensors", "tokenizer.json", "config.json", "tokenizer_config.json")
# A quantization step of this many standard deviations takes under three bits a weight.
_STEP = 0.8


@dataclass(frozen=True)
class Adapter:
    base: str
    base_files: dict[str, File]
    tokens: list[str]
    """AMR tokens that are added to the base model's tokenizer."""
    changes_sha256: str
    recipe: dict[str, Any]
    smatch: dict[str, Any]
    base_commit: str | None = None
    """The hub commit that `base_files` are fetched from. None means the main branch."""

    @classmethod
    def load(cls, folder: Path) -> "Adapter":
        try:
            return records.read(folder / DESCRIPTION, cls, FORMAT)
        except (OSError, ValueError) as error:
            message = f"{folder / DESCRIPTION} cannot be used: {error}"
            raise SeamlineError("model_unavailable", message) from error

    def save(self, folder: Path) -> None:
        records.write(folder / DESCRIPTION, self, FORMAT)

    def merged(self, folder: Path, watch: hub.Watch = lambda *_: None) -> Path:
        """An amrlib model folder, merged from the base and `folder` if it is missing or damaged."""
        merged = hub.own_folder(self.base, self.base_files) / f"amr-{self.changes_sha256[:16]}"
        merged.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(merged.with_suffix(".lock")):
            paths = [merged / name for name in _MERGED]
            converted.ensure(paths, lambda: self._merge(self._base(folder, watch), folder, merged))
        return merged

    def _base(self, folder: Path, watch: hub.Watch) -> Path:
        if sha256(folder / CHANGES) != self.changes_sha256:
            raise SeamlineError("model_unavailable", f"{folder / CHANGES} is damaged.")
        return hub.fetch(self.base, self.base_files, watch, self.base_commit)

    def _merge(self, base: Path, folder: Path, out: Path) -> None:
        tokens = tokenizer(base, self.tokens)
        weights = load_file(base / "model.safetensors")
        with np.load(folder / CHANGES) as stored:
            for name in weights.keys() & set(stored.files):
                weights[name] = weights[name] + stored[name] * stored[f"{name}.step"]
            kept = tokens.get_vocab_size() - len(self.tokens)
            weights[EMBEDDINGS] = np.vstack([weights[EMBEDDINGS][:kept], stored[ADDED]])
        with replacing(out / "model.safetensors") as draft:
            save_file(weights, draft, {"format": "pt"})
        write_text(out / "tokenizer.json", tokens.to_str())
        limits = {"max_in_len": MOST_WORD_PIECES, "max_out_len": MOST_GRAPH_PIECES}
        for name, content in {
            "config.json": json.loads((base / "config.json").read_bytes())
            | {
                "vocab_size": tokens.get_vocab_size(),
                "task_specific_params": {"parse_amr": {"model_name_or_path": self.base, **limits}},
            },
            "tokenizer_config.json": {
                "tokenizer_class": "PreTrainedTokenizerFast",
                "clean_up_tokenization_spaces": False,
                **{"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"},
            },
            "amrlib_meta.json": {
                "model_type": "stog",
                "inference_module": ".parse_xfm.inference",
                "inference_class": "Inference",
                "model_fn": "model.safetensors",
            },
        }.items():
            write_text(out / name, json.dumps(content, indent=2))


def tokenizer(base: Path, tokens: list[str]) -> Tokenizer:
    made = Tokenizer.from_file(str(base / "tokenizer.json"))
    made.add_tokens([AddedToken(token, normalized=False) for token in tokens])
    # Names are then tokenized as they are in the sentence, which makes them easy to copy.
    # Their first token begins with a space, which must not stay inside the quotation marks.
    opening = decoders.Replace(Regex(r':[\w-]+ "\K '), "")
    made.decoder = decoders.Sequence([decoders.Metaspace(), decoders.Fuse(), opening])
    return made


def write_changes(changes: dict[str, Floats], added: Floats, folder: Path) -> str:
    """Return the file's SHA-256."""
    arrays: dict[str, Any] = {ADDED: added}
    for name, change in changes.items():
        # Small arrays, such as layer norm weights, are sensitive and cheap, so they keep 8 bits.
        coarse = _STEP * change.std() if change.size > 10_000 else 0
        step = np.float32(max(coarse, np.abs(change).max() / 127, 1e-12))
        arrays |= {name: np.rint(change / step).astype(np.int8), f"{name}.step": step}
    with replacing(folder / CHANGES) as draft:
        np.savez_compressed(draft, **arrays)
    return sha256(folder / CHANGES)
