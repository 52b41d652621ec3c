"""`seamline eval --documents`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from seamline.detect.detector import Detector
from seamline.errors import SeamlineError
from seamline.profiles import catalogue
from seamline.profiles.profile import Profile
from seamline.progress import track
from seamline.research.documents import figures, labels
from seamline.storage import write_text

FORMAT = 1


def run(args: argparse.Namespace) -> None:
    documents = labels.read(args.documents)
    located = {name: Profile(catalogue.locate(name)) for name in args.names or [None]}
    scores = {
        name or profile.manifest.name: _score(profile, documents, args.documents)
        for name, profile in located.items()
    }
    stored = {"format": FORMAT, "documents": args.documents.name, "profiles": scores}
    write_text(path := args.out / "documents.json", json.dumps(stored, indent=2) + "\n")
    print(_table({name: score["figures"] for name, score in scores.items()}))
    print(f"These figures, and those of each source, are in {path}.", file=sys.stderr)


def _score(profile: Profile, documents: list[labels.Labelled], path: Path) -> dict[str, Any]:
    detector, checked = Detector(profile), []
    for document in track(documents, f"Checking with {profile.manifest.name}"):
        try:
            checked.append((document, detector.check(document.text)))
        except SeamlineError as error:
            message = f"{path}, line {document.line}: {error.message}"
            raise SeamlineError(error.code, message) from error
    return {
        "version": profile.manifest.version,
        "figures": figures.of(checked),
        "by_source": figures.by_source(checked),
    }


def _table(profiles: dict[str, figures.Figures]) -> str:
    names = dict.fromkeys(name for found in profiles.values() for name in found)
    rows = [["figure", *profiles], ["---"] * (1 + len(profiles))]
    rows += [[name, *(_cell(found.get(name)) for found in profiles.values())] for name in names]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(figure: dict[str, Any] | None) -> str:
    if not figure:
        return ""
    interval = " ({:.3f} to {:.3f})".format(*figure["interval"]) if "interval" in figure else ""
    return f"{figure['share']:.3f}{interval} of {figure['n']:,}"
