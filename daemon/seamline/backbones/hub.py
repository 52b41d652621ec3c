"""Fetches a model from the Hugging Face hub once. After that the network is left alone."""

import hashlib
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from seamline.errors import SeamlineError

FILES = ("config.json", "tokenizer.json", "model.safetensors")


def cached(name: str) -> Path | None:
    paths = [try_to_load_from_cache(name, file) for file in FILES]
    folders = {Path(path).parent if isinstance(path, str) else None for path in paths}
    return folders.pop() if len(folders) == 1 else None


def fetch(name: str) -> Path:
    """The folder that holds the model's `FILES`."""
    if folder := cached(name):
        return folder
    try:
        paths = [hf_hub_download(name, file) for file in FILES]
    except Exception as error:
        # The hub's client passes on the errors of whichever HTTP library it uses.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise SeamlineError(
            "model_unavailable",
            f"{name} could not be downloaded ({cause}). Try again when online, or use the model "
            "`fast`, which needs no download.",
        ) from error
    return Path(paths[0]).parent


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
