"""Which profiles there are, and which one is in use."""

import re
from dataclasses import replace
from pathlib import Path

from typing_extensions import TypedDict

from seamline.errors import SeamlineError
from seamline.profiles.manifest import Manifest
from seamline.settings import Settings, bundled, config_folder

# It ships whole, so it can always answer.
STAND_IN = "fast"


class Entry(TypedDict):
    name: str
    active: bool
    installed: bool
    description: str
    version: str
    size: int
    """In bytes, with what is downloaded for it."""
    problem: str | None


def added_folder() -> Path:
    return config_folder() / "models"


def _folders() -> dict[str, Path]:
    manifests = [
        *added_folder().glob("[!.]*/manifest.json"),
        *bundled("models").glob("*/manifest.json"),
    ]
    return {path.parent.name: path.parent for path in manifests}


def names() -> list[str]:
    return sorted(_folders())


def locate(model: str | None = None) -> Path:
    """The folder of the profile with this name or at this path; by default, of the active one."""
    model = Settings.load().model if model is None else model
    if model not in names() and (Path(model) / "manifest.json").is_file():
        return Path(model)
    return named(model)


def named(name: str) -> Path:
    if not (folder := _folders().get(name)):
        raise SeamlineError(
            "unknown_model", f"There is no model {name!r}. The models are: {', '.join(names())}."
        )
    return folder


def require_plain_name(name: str) -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", name):
        raise SeamlineError("bad_request", "A model's name is up to 40 of a-z, 0-9, - and _.")


def entries() -> list[Entry]:
    active = Settings.load().model
    return [_entry(name, name == active) for name in names()]


def _entry(name: str, active: bool) -> Entry:
    entry: Entry = {
        "name": name,
        "active": active,
        "installed": False,
        "description": "",
        "version": "",
        "size": 0,
        "problem": None,
    }
    try:
        manifest = Manifest.load(folder := named(name))
        spec = manifest.perplexity_model
        own = sum(manifest.path(folder, file).stat().st_size for file in manifest.files)
    except (SeamlineError, OSError) as error:
        # One damaged profile must not hide the others.
        entry["problem"] = str(error)
        return entry
    entry["installed"], entry["size"] = has_arrived(name), own + (spec.size if spec else 0)
    entry["description"], entry["version"] = manifest.description, manifest.version
    return entry


def has_arrived(name: str) -> bool:
    spec = Manifest.load(named(name)).perplexity_model
    return not spec or bool(spec.cached())


def use(name: str) -> None:
    named(name)
    replace(Settings.load(), model=name).save()
