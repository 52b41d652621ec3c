"""`seamline check`."""

import argparse
import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from tqdm import tqdm

from seamline.cli import batch, display, summary
from seamline.cli.summary import Outcome
from seamline.detect.detector import Detector, Step
from seamline.errors import SeamlineError
from seamline.profiles import catalogue
from seamline.profiles.profile import Profile
from seamline.text import files


def run(args: argparse.Namespace) -> int:
    if args.csv and args.csv != "-" and not args.csv.lower().endswith(".csv"):
        # In `--csv essays`, the name is one to read. It must never be written over.
        args.paths.append(args.csv)
        args.csv = "-"
    if args.batch and (args.paths or args.csv):
        args.wrong_usage("--batch takes no other files, and no --csv")
    if not (args.batch or args.paths) and sys.stdin.isatty():
        args.wrong_usage("name a file or a folder, or - for standard input")
    try:
        detector = _load(args.model)
        if args.batch:
            return batch.run(args.batch, detector)
        names = [name for path in args.paths or ["-"] for name in _expand(path)]
    except SeamlineError as error:
        if args.json:
            print(json.dumps({"error": error.to_dict()}))
        raise

    several = len(names) > 1 or any(map(os.path.isdir, args.paths))
    rows, failed = [], False
    for name in tqdm(names, "Checking", unit="file", leave=False) if several else names:
        outcome = _check(name, detector)
        failed |= bool(outcome.error)
        rows.append(summary.row(outcome))
        for message in outcome.messages:
            tqdm.write(display.harmless(f"seamline: {name}: {message}"), file=sys.stderr)
        if args.json:
            tqdm.write(json.dumps(outcome.to_dict()))
        elif outcome.result and not (several or args.csv):
            display.show(outcome.contents.text, outcome.result)
    if args.csv:
        summary.write_csv(rows, args.csv)
    elif several and not args.json:
        summary.show(rows, detector.profile.manifest)
    return int(failed)


def _load(model: str | None) -> Detector:
    profile = Profile(catalogue.locate(model))
    if (spec := profile.manifest.perplexity_model) and not spec.cached():
        print(f"Downloading what `{profile.manifest.name}` needs, once.", file=sys.stderr)
    return Detector(profile)


def _expand(path: str) -> Iterable[str]:
    if not os.path.isdir(path):
        return [path]
    if not (found := list(_walk(Path(path)))):
        raise SeamlineError("bad_file", f"{path} holds no {', '.join(files.SUFFIXES)} file.")
    return found


def _walk(folder: Path) -> Iterator[str]:
    try:
        entries = sorted(folder.iterdir())
    except OSError:
        # Reading it as a file fails in turn, and names it with the cause.
        yield str(folder)
        return
    # Hidden files, and the lock files that Word leaves, are nobody's writing.
    for path in (entry for entry in entries if not entry.name.startswith((".", "~$"))):
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path)
        elif path.suffix.lower() in files.SUFFIXES and not path.is_fifo():
            yield str(path)
        else:
            note = (
                f"seamline: {path}: passed over, as it is not a kind of file that Seamline reads."
            )
            print(display.harmless(note), file=sys.stderr)


def _check(name: str, detector: Detector) -> Outcome:
    try:
        contents = files.read_stream(sys.stdin.buffer) if name == "-" else files.read(Path(name))
        with tqdm(desc="Reading", unit="window", leave=False, delay=2, disable=None) as bar:

            def advance(step: Step) -> None:
                bar.total = step.total
                bar.update(step.done - bar.n)

            return Outcome(name, contents, result=detector.check(contents.text, advance))
    except SeamlineError as error:
        return Outcome(name, files.Contents(""), error=error)
