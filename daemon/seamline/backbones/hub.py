"""Where a model from the Hugging Face hub is kept. Once it is here the network is left alone."""

import json
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

from filelock import FileLock
from huggingface_hub import constants, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import RemoteEntryNotFoundError

from seamline.backbones.checksums import File, is_whole, sha256
from seamline.backbones.download import download
from seamline.errors import SeamlineError

_WEIGHTS = "model.safetensors"
_SHARDS = f"{_WEIGHTS}.index.json"

Watch = Callable[[int, int], None]
"""Is told the bytes that have arrived, and the bytes in all."""


def root() -> Path:
    """Seamline's part of the Hugging Face cache."""
    return Path(constants.HF_ASSETS_CACHE) / "seamline"


def weights(files: Mapping[str, File]) -> list[str]:
    return [file for file in files if file.endswith(".safetensors")]


def own_folder(name: str, files: Mapping[str, File]) -> Path:
    """For the model's downloaded files, and for what is converted from them."""
    return root() / name.replace("/", "--") / files[weights(files)[0]].sha256[:16]


def cached(name: str, files: Mapping[str, File]) -> Path | None:
    """A folder with all the files at their full size. Another program's copy serves too."""
    theirs = try_to_load_from_cache(name, weights(files)[0])
    for folder in (
        own_folder(name, files),
        *([Path(theirs).parent] if isinstance(theirs, str) else []),
    ):
        sizes = {f: (folder / f).stat().st_size for f in files if (folder / f).is_file()}
        if sizes == {f: expected.size for f, expected in files.items()}:
            return folder
    return None


def fetch(name: str, files: Mapping[str, File], watch: Watch = lambda *_: None) -> Path:
    """Download what is missing or damaged, and return the folder that holds the files."""
    folder = cached(name, files)
    if folder and all(is_whole(folder / file, expected) for file, expected in files.items()):
        return folder
    folder, done, total = own_folder(name, files), 0, sum(file.size for file in files.values())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "download.lock"):
            for file, expected in files.items():
                if not is_whole(folder / file, expected):
                    (folder / file).unlink(missing_ok=True)
                    for size in download(hf_hub_url(name, file), folder / file, expected):
                        watch(done + size, total)
                done += expected.size
    except OSError as error:
        raise SeamlineError(
            "model_unavailable",
            f"{name} could not be downloaded to {folder}: {error.strerror or error}. What has "
            "arrived is kept for the next try. The model `fast` needs no download.",
        ) from error
    return folder


def remove(name: str, files: Mapping[str, File]) -> None:
    if (folder := own_folder(name, files)).exists():
        shutil.rmtree(folder)


def describe(name: str) -> dict[str, File]:
    """The model's files as the hub has them today, for a profile that is about to be fitted."""

    def get(*files: str) -> dict[str, Path]:
        paths = {file: try_to_load_from_cache(name, file) for file in files}
        return {
            f: Path(p if isinstance(p, str) else hf_hub_download(name, f)) for f, p in paths.items()
        }

    try:
        found = get("config.json", "tokenizer.json")
        try:
            found |= get(_WEIGHTS)
        except RemoteEntryNotFoundError:
            found |= get(_SHARDS)
            shards = json.loads(found[_SHARDS].read_bytes())["weight_map"].values()
            found |= get(*sorted(set(shards)))
    except RemoteEntryNotFoundError as error:
        raise SeamlineError(
            "model_unavailable",
            f"{name} lacks config.json, tokenizer.json or weights in safetensors. Seamline reads "
            "no other kind, since a pickle can run code.",
        ) from error
    except Exception as error:
        # The hub's client passes on the errors of whichever HTTP library it uses.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise SeamlineError("model_unavailable", f"{name} cannot be fetched: {cause}") from error
    return {file: File(sha256(path), path.stat().st_size) for file, path in found.items()}
