"""Which profiles there are, and which one is in use."""

from dataclasses import replace
from pathlib import Path

from typing_extensions import TypedDict

from seamline.backbones import hub
from seamline.errors import SeamlineError
from seamline.profiles.manifest import Manifest
from seamline.settings import Settings, bundled


class Entry(TypedDict):
    name: str
    active: bool
    installed: bool
    description: str
    version: str


def names() -> list[str]:
    return sorted(path.parent.name for path in bundled("models").glob("*/manifest.json"))


def locate(model: str | None = None) -> Path:
    """The folder of the profile with this name or at this path; by default, of the active one."""
    model = Settings.load().model if model is None else model
    if model not in names() and (Path(model) / "manifest.json").is_file():
        return Path(model)
    return named(model)


def named(name: str) -> Path:
    if name not in names():
        raise SeamlineError(
            "unknown_model", f"There is no model {name!r}. The models are: {', '.join(names())}."
        )
    return bundled("models") / name


def entries() -> list[Entry]:
    active = Settings.load().model
    return [
        {
            "name": manifest.name,
            "active": manifest.name == active,
            "installed": is_installed(manifest),
            "description": manifest.description,
            "version": manifest.version,
        }
        for manifest in (Manifest.load(named(name)) for name in names())
    ]


def is_installed(manifest: Manifest) -> bool:
    return not manifest.perplexity_model or bool(hub.cached(manifest.perplexity_model.name))


def use(name: str) -> None:
    named(name)
    replace(Settings.load(), model=name).save()
