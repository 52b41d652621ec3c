"""Downloads, adds and removes profiles."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from seamline import storage
from seamline.backbones import converted, hub
from seamline.errors import SeamlineError
from seamline.profiles import catalogue
from seamline.profiles.manifest import Manifest
from seamline.profiles.profile import Profile
from seamline.settings import Settings


def pull(name: str, watch: hub.Watch = lambda *_: None) -> list[Path]:
    """Check all of a profile's files, and download those that are missing or damaged.

    Return the converted files that were damaged. They are deleted, and made again when needed.
    """
    profile = Profile(catalogue.named(name))
    profile.verify()
    if not (spec := profile.manifest.perplexity_model):
        return []
    spec.fetch(watch)
    return converted.discard_damaged(spec.own_folder())


def add(folder: Path, name: str | None = None) -> str:
    """Copy in a profile that `seamline train` made, with all that it shares. Return its name."""
    if not (folder / "manifest.json").is_file():
        inside = ", ".join(str(path.parent) for path in sorted(folder.glob("*/manifest.json")))
        hint = f"Name one of: {inside}." if inside else "`seamline train` makes such folders."
        raise SeamlineError("bad_file", f"{folder} has no manifest.json. {hint}")
    profile, taken = Profile(folder), catalogue.names()
    own = profile.manifest.name
    name = name or (f"my-{own}" if own in taken else own)
    catalogue.require_plain_name(name)
    if name in taken:
        raise SeamlineError("bad_request", f"There is a model `{name}` already. Give a --name.")
    with storage.writing(added := catalogue.added_folder()):
        added.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".part-", dir=added) as scratch:
            (draft := Path(scratch) / name).mkdir()
            for file in profile.manifest.files:
                shutil.copyfile(profile.file(file), draft / file)
            replace(profile.manifest, name=name, shares=None).save(draft)
            draft.rename(added / name)
    return name


def remove(name: str) -> str:
    """Delete an added profile, and a download that only it needs. Return what to tell the user."""
    folder = catalogue.named(name)
    added = folder.parent == catalogue.added_folder()
    if name == Settings.load().model:
        raise SeamlineError("bad_request", f"`{name}` is in use. Choose another model first.")
    specs = {
        entry["name"]: Manifest.load(catalogue.named(entry["name"])).perplexity_model
        for entry in catalogue.entries()
        if not entry["problem"]
    }
    spec = specs.pop(name, None)
    if not spec and not added:
        raise SeamlineError("bad_request", f"`{name}` is part of Seamline, and has no download.")
    if added:
        shutil.rmtree(folder)
    if not spec:
        return f"Removed `{name}`."
    if sharers := [other for other, s in specs.items() if s and s.files == spec.files]:
        return f"{'Removed it, but ' * added}{spec.name} stays, since `{sharers[0]}` reads it too."
    hub.remove(spec.name, spec.files)
    if theirs := spec.cached():
        return f"Removed Seamline's files for `{name}`. Another program's copy stays in {theirs}."
    return f"Removed `{name}`." if added else f"Removed what was downloaded for `{name}`."
