"""Installs amrlib's own BART parser, whose archive has no published checksum."""

import json
import shutil
import tarfile
import tempfile
import urllib.request
import zlib
from collections.abc import Mapping
from http.client import HTTPException
from pathlib import Path, PurePosixPath

import torch
import transformers
from safetensors.torch import save_file

from seamline.backbones import hub
from seamline.backbones.checksums import sha256
from seamline.dart.parser import Parser
from seamline.errors import SeamlineError

URL = (
    "https://github.com/bjascob/amrlib-models/releases/download/parse_xfm_bart_base-v0_1_0/"
    "model_parse_xfm_bart_base-v0_1_0.tar.gz"
)

_CONFIG, _PICKLE = "config.json", "pytorch_model.bin"
_MOST_BYTES = 2_000_000_000
_SILENT_SECONDS = 60


def install(url: str, watch: hub.Watch) -> Path:
    """Return an amrlib model folder that holds no pickle and no code, and needs no network."""
    parent = hub.root() / "amrlib"
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=parent, prefix=".part-") as name:
        draft = Path(name)
        try:
            _download(url, draft / "archive", watch)
            folder = parent / f"bart-{sha256(draft / 'archive')[:16]}"
            _unpack(draft / "archive", draft)
            _convert(draft, made := draft / folder.name)
        except (OSError, HTTPException, ValueError) as error:
            message = f"The parser at {url} was not installed: {error}"
            raise SeamlineError("model_unavailable", message) from error
        Parser(made)
        shutil.rmtree(folder, ignore_errors=True)
        return made.rename(folder)


def _download(url: str, path: Path, watch: hub.Watch) -> None:
    with urllib.request.urlopen(url, timeout=_SILENT_SECONDS) as response, path.open("wb") as file:
        size = int(response.headers.get("Content-Length", 0))
        while chunk := response.read(2**20):
            file.write(chunk)
            if file.tell() > _MOST_BYTES:
                raise ValueError("it is far too large to be the parser.")
            watch(file.tell(), size)
        if file.tell() < size:
            raise ValueError("the download was cut short.")


def _unpack(archive: Path, folder: Path) -> None:
    """Two plain files are copied out by name, so no path or link in the archive is followed."""
    try:
        with tarfile.open(archive, "r|gz") as members:
            for member in members:
                name = PurePosixPath(member.name).name
                if name in (_CONFIG, _PICKLE) and member.isfile():
                    if member.size > _MOST_BYTES or not (source := members.extractfile(member)):
                        raise ValueError(f"its {name} is far too large.")
                    with (folder / name).open("wb") as file:
                        shutil.copyfileobj(source, file)
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise ValueError(f"it is not a whole .tar.gz archive ({error}).") from error
    if missing := [name for name in (_CONFIG, _PICKLE) if not (folder / name).exists()]:
        raise ValueError(f"it holds no plain file {' or '.join(missing)}.")


def _convert(unpacked: Path, out: Path) -> None:
    config = json.loads((unpacked / _CONFIG).read_bytes())
    try:
        if config["model_type"] != "bart" or "auto_map" in config:
            raise ValueError("it is not a plain BART model.")
        task = config["task_specific_params"]["parse_amr"]
        tokenizer = str(task.get("tok_name_or_path", task["model_name_or_path"]))
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"its {_CONFIG} is not an amrlib parser's.") from error
    try:
        stored: Mapping[str, torch.Tensor] = torch.load(
            unpacked / _PICKLE, map_location="cpu", weights_only=True
        )
        # The embeddings are tied under several names, and safetensors refuses shared memory.
        weights = {name: weight.clone().contiguous() for name, weight in stored.items()}
    except Exception as error:
        # A bad pickle can raise anything.
        raise ValueError(f"its {_PICKLE} holds something other than weights.") from error
    out.mkdir()
    save_file(weights, out / "model.safetensors", {"format": "pt"})
    (unpacked / _CONFIG).rename(out / _CONFIG)
    transformers.AutoTokenizer.from_pretrained(tokenizer, trust_remote_code=False).save_pretrained(
        out
    )
