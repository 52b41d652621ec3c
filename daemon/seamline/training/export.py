"""Writes a profile's folder."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from seamline.backbones.checksums import sha256
from seamline.detect.heads import Heads
from seamline.storage import replacing
from seamline.training.views import Views

_DESCRIPTIONS = {
    "fast": "A small encoder and n-grams. Quick, and needs no download.",
    "balanced": "Adds a small perplexity model, downloaded once. More accurate.",
    "thorough": "A larger perplexity model, for a GPU or for patience.",
}


def description(name: str, views: Views) -> str:
    model = views.perplexity
    return _DESCRIPTIONS.get(name) or f"Reads with {model and model.spec.name}."


def weights(folder: Path, shared: Mapping[str, Path], heads: Heads) -> tuple[dict[str, str], bool]:
    """Return each file's hash, and whether the `shared` ones are read from `fast` beside it."""
    hashes = {file: sha256(path) for file, path in shared.items()}
    beside = {file: folder.parent / "fast" / file for file in shared}
    shares = folder.name != "fast" and all(
        path.is_file() and sha256(path) == hashes[file] for file, path in beside.items()
    )
    for file, path in {} if shares else shared.items():
        with replacing(folder / file) as draft:
            shutil.copyfile(path, draft)
    with replacing(folder / "heads.npz") as draft:
        heads.save(draft)
    return hashes | {"heads.npz": sha256(folder / "heads.npz")}, shares
