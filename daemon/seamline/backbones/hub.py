"""Where a model from the Hugging Face hub is kept. Once it is here the network is left alone."""

import contextlib
import json
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from filelock import FileLock, Timeout
from huggingface_hub import constants, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import RemoteEntryNotFoundError

from seamline.backbones.checksums import File, is_whole, sha256
from seamline.backbones.download import download
from seamline.errors import SeamlineError, summary

_WEIGHTS = "model.safetensors"
_SHARDS = f"{_WEIGHTS}.index.json"
_LOCK, _WANTED = "download.lock", "download.wanted"
_STOP_SECONDS = 30
_POLL_SECONDS = 0.2
# Longer than a download waits for a busy server.
_STALLED_SECONDS = 600

Watch = Callable[[int, int], None]
"""Is told the bytes that have arrived, and the bytes in all. Raising stops the download."""


def root() -> Path:
    """Seamline's part of the Hugging Face cache."""
    return Path(constants.HF_ASSETS_CACHE) / "seamline"


def weights(files: Mapping[str, File]) -> list[str]:
    return [file for file in files if file.endswith(".safetensors")]


def own_folder(name: str, files: Mapping[str, File]) -> Path:
    """For the model's downloaded files, and for what is converted from them."""
    return root() / name.replace("/", "--") / files[weights(files)[0]].sha256[:16]


def cached(name: str, files: Mapping[str, File], commit: str | None = None) -> Path | None:
    """A folder with all the files at their full size. Another program's copy serves too."""
    theirs = [try_to_load_from_cache(name, weights(files)[0], revision=r) for r in (commit, None)]
    for folder in (
        own_folder(name, files),
        *(Path(p).parent for p in theirs if isinstance(p, str)),
    ):
        sizes = {f: (folder / f).stat().st_size for f in files if (folder / f).is_file()}
        if sizes == {f: expected.size for f, expected in files.items()}:
            return folder
    return None


def fetch(
    name: str, files: Mapping[str, File], watch: Watch = lambda *_: None, commit: str | None = None
) -> Path:
    """Download what is missing or damaged, and return the folder that holds the files.

    With no `commit` they come from the main branch.
    """
    folder = cached(name, files, commit)
    if folder and all(is_whole(folder / file, expected) for file, expected in files.items()):
        return folder
    folder, done, total = own_folder(name, files), 0, sum(file.size for file in files.values())

    def tell(arrived: int) -> None:
        if not (folder / _WANTED).exists():
            raise SeamlineError("cancelled", f"{name} was removed, so its download was stopped.")
        watch(arrived, total)

    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _WANTED).touch()
        with _sole_download(folder, files, tell):
            for file, expected in files.items():
                if not is_whole(folder / file, expected):
                    (folder / file).unlink(missing_ok=True)
                    url = hf_hub_url(name, file, revision=commit)
                    with contextlib.closing(download(url, folder / file, expected)) as sizes:
                        for size in sizes:
                            tell(done + size)
                done += expected.size
    except OSError as error:
        raise SeamlineError(
            "model_unavailable",
            f"{name} could not be downloaded to {folder}: {error.strerror or error}. What has "
            "arrived is kept for the next try. The model `fast` needs no download.",
        ) from error
    return folder


@contextlib.contextmanager
def _sole_download(
    folder: Path, files: Mapping[str, File], tell: Callable[[int], None]
) -> Iterator[None]:
    """Wait while another process downloads the files, and `tell` how far it is."""
    lock, arrived, stalled = FileLock(folder / _LOCK, blocking=False), 0, 0.0
    while True:
        with contextlib.suppress(Timeout):
            held = lock.acquire()
            break
        time.sleep(_POLL_SECONDS)
        before, arrived = arrived, _arrived(folder, files)
        tell(arrived)
        stalled = stalled + _POLL_SECONDS if arrived == before else 0
        if stalled > _STALLED_SECONDS:
            raise OSError("another program began to download it, and is stuck")
    with held:
        yield


def _arrived(folder: Path, files: Mapping[str, File]) -> int:
    size = 0
    for name in (*files, *(f"{file}.part" for file in files)):
        with contextlib.suppress(FileNotFoundError):
            size += (folder / name).stat().st_size
    return size


def remove(name: str, files: Mapping[str, File]) -> None:
    """Any process that is downloading the model stops first."""
    if not (folder := own_folder(name, files)).exists():
        return
    (folder / _WANTED).unlink(missing_ok=True)
    try:
        # Windows deletes no open file, so the lock is only waited for.
        with FileLock(folder / _LOCK, timeout=_STOP_SECONDS):
            pass
    except Timeout:
        message = f"Another program is downloading {name}, and does not stop. End it first."
        raise SeamlineError("busy", message) from None
    shutil.rmtree(folder)


def describe(name: str) -> dict[str, File]:
    return pin(name)[1]


def pin(name: str) -> tuple[str, dict[str, File]]:
    """The commit that the model is at today and its files, for what is about to be fitted."""
    commit = None

    def get(*files: str) -> dict[str, Path]:
        paths = {file: try_to_load_from_cache(name, file, revision=commit) for file in files}
        return {
            file: Path(p if isinstance(p, str) else hf_hub_download(name, file, revision=commit))
            for file, p in paths.items()
        }

    try:
        found = get("config.json")
        # The hub's cache names each snapshot's folder after its commit.
        commit = found["config.json"].parent.name
        found |= get("tokenizer.json")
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
        message = f"{name} cannot be fetched: {summary(error)}"
        raise SeamlineError("model_unavailable", message) from error
    return commit, {file: File(sha256(path), path.stat().st_size) for file, path in found.items()}
