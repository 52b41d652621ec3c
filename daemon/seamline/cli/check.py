"""`seamline check`."""

import argparse
import functools
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from seamline import extras
from seamline.cli import batch, deep_display, display, summary
from seamline.cli.summary import Outcome
from seamline.detect.detector import Detector, Step
from seamline.detect.result import Result
from seamline.errors import SeamlineError
from seamline.profiles import catalogue
from seamline.profiles.profile import Profile
from seamline.readers import files
from seamline.readers.contents import Contents

if TYPE_CHECKING:
    from seamline.dart.deep_check import DeepCheck


def run(args: argparse.Namespace) -> int:
    if args.csv and args.csv != "-" and not args.csv.lower().endswith(".csv"):
        # In `--csv essays`, the name is one to read. It must never be written over.
        args.paths.append(args.csv)
        args.csv = "-"
    if args.batch and (args.paths or args.csv):
        args.wrong_usage("--batch takes no other files, and no --csv")
    if not (args.batch or args.paths) and sys.stdin.isatty():
        args.wrong_usage("name a file or a folder, or - for standard input")
    several = len(args.paths) > 1 or any(map(os.path.isdir, args.paths))
    if args.deep and (args.csv or (several and not args.json)):
        args.wrong_usage("--deep has no place in a summary table: name one file, or add --json")
    try:
        deep = _load_deep() if args.deep else None
        detector = _load(args.model)
        check = functools.partial(_check, detector, deep)
        if args.batch:
            return batch.run(args.batch, check, args.quotations)
        names = [name for path in args.paths or ["-"] for name in _expand(path)]
    except SeamlineError as error:
        if args.json:
            print(json.dumps({"error": error.to_dict()}))
        raise

    outcomes: list[Outcome] = []
    failed, table = False, several and not args.json
    for name in tqdm(names, "Checking", unit="file", leave=False) if several else names:
        for outcome in _outcomes(name, lambda contents: check(contents, args.quotations)):
            failed |= bool(outcome.error)
            table |= bool(outcome.contents.post) and not (args.json or args.deep)
            for message in outcome.messages:
                note = f"seamline: {outcome.label}: {message}"
                tqdm.write(display.harmless(note), file=sys.stderr)
            if args.json:
                tqdm.write(json.dumps(outcome.to_dict()))
            elif table or args.csv:
                outcomes.append(outcome)
            else:
                _show(outcome)
    if args.csv:
        summary.write_csv(outcomes, args.csv)
    elif table:
        summary.show(outcomes, detector.profile.manifest)
    return int(failed)


def _show(outcome: Outcome) -> None:
    if not outcome.result:
        return
    if outcome.contents.post:
        print(f"\n{display.harmless(outcome.contents.post)}\n")
    display.show(outcome.contents.text, outcome.result)
    if "dart" in outcome.result:
        deep_display.show(outcome.result["dart"])


def _load(model: str | None) -> Detector:
    profile = Profile(catalogue.locate(model))
    if (spec := profile.manifest.perplexity_model) and not spec.cached():
        print(f"Downloading what `{profile.manifest.name}` needs, once.", file=sys.stderr)
    return Detector(profile)


def _load_deep() -> "DeepCheck":
    extras.require("dart", "The deep check")
    from seamline.dart.choices import Choices
    from seamline.dart.deep_check import DeepCheck

    return DeepCheck(Choices.load())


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


def _outcomes(name: str, check: Callable[[Contents], Result]) -> Iterator[Outcome]:
    """One for the file, or one for each post if it is a thread."""
    try:
        texts = files.read_stream(sys.stdin.buffer) if name == "-" else files.read(Path(name))
    except SeamlineError as error:
        yield Outcome(name, Contents(""), error=error)
        return
    for contents in texts:
        try:
            yield Outcome(name, contents, result=check(contents))
        except SeamlineError as error:
            yield Outcome(name, Contents("", post=contents.post), error=error)


def _check(
    detector: Detector, deep: "DeepCheck | None", text: str | Contents, quotations: bool
) -> Result:
    with tqdm(desc="Reading", unit="window", leave=False, delay=2, disable=None) as bar:

        def advance(step: Step) -> None:
            bar.total = step.total
            bar.update(step.done - bar.n)

        result = detector.check(text, advance, quotations)
    if deep:
        with tqdm(bar_format="{desc}...", leave=False, disable=None) as bar:
            result["dart"] = deep.check(
                text,
                result["spans"],
                lambda stage: bar.set_description_str(deep_display.STAGES[stage]),
                quotations,
            )
    return result
