"""`seamline check`."""

import argparse
import functools
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from seamline import extras
from seamline.cli import deep_display, display, json_lines, summary
from seamline.cli.outputs import Outputs
from seamline.detect.detector import Detector, Step
from seamline.detect.result import Result
from seamline.errors import SeamlineError
from seamline.profiles import catalogue
from seamline.profiles.profile import Profile
from seamline.readers import files
from seamline.readers.contents import Contents
from seamline.report import wording
from seamline.report.characters import one_line
from seamline.submissions import gathering
from seamline.submissions.batch import Batch
from seamline.submissions.submission import Submission

if TYPE_CHECKING:
    from seamline.dart.deep_check import DeepCheck

_Check = Callable[[str | Contents, bool], Result]


def run(args: argparse.Namespace) -> int:
    _settle(args)
    try:
        if args.batch:
            return json_lines.run(args.batch, _load(args), args.quotations)
        return _check_files(args)
    except SeamlineError as error:
        if args.json:
            print(json.dumps({"error": error.to_dict()}))
        raise


def _settle(args: argparse.Namespace) -> None:
    if args.csv and args.csv != "-" and not args.csv.lower().endswith(".csv"):
        # In `--csv essays`, the name is one to read. It must never be written over.
        args.paths.append(args.csv)
        args.csv = "-"
    if args.report and not args.report.lower().endswith((".html", ".htm", ".zip")):
        args.wrong_usage("--report takes a name that ends in .html, or in .zip for one a person")
    if args.batch and (args.paths or args.csv):
        args.wrong_usage("--batch takes no other files, and no --csv")
    if args.batch and (args.report or args.ignore or args.column or args.pool):
        args.wrong_usage("--report, --ignore, --column and --pool are for files, and not --batch")
    if not (args.batch or args.paths) and sys.stdin.isatty():
        args.wrong_usage("name a file or a folder, or - for standard input")
    if args.deep and (args.csv or (_are_several(args.paths) and not args.json)):
        args.wrong_usage("--deep has no place in a summary table: name one file, or add --json")


def _are_several(paths: list[str]) -> bool:
    return len(paths) > 1 or any(
        os.path.isdir(p) or gathering.suffix_of(p) == ".zip" for p in paths
    )


def _check_files(args: argparse.Namespace) -> int:
    outputs, batch = Outputs(args.csv, args.report, [*args.paths, *args.ignore]), Batch()
    stopped, table = True, False
    try:
        given, check = [*map(_text_to_ignore, args.ignore)], _load(args)
        found = gathering.Gatherer(args.column, args.pool, outputs.owns).paths(args.paths or ["-"])
        for submission in tqdm(found, "Reading", unit=" texts", leave=False, delay=2, disable=None):
            batch.add(submission)
        _ignore(batch, given, args.keep_shared)
        several = _are_several(args.paths) or len(batch.submissions) > 1
        table = several and not (args.json or args.csv or args.deep)
        outputs.begin(batch)
        checked = batch.check(lambda contents: check(contents, args.quotations))
        total, quiet = len(batch.submissions), not (several and sys.stderr.isatty())
        for each in tqdm(checked, "Checking", total, unit="text", leave=False, disable=quiet):
            outputs.add(each)
            _tell(each, args.json, in_full=not (table or args.csv))
        stopped = False
    finally:
        written = outputs.finish(batch, stopped)
        # Results that could not be written are not lost with the disk.
        finished = [each for each in batch.submissions if each.result or each.error]
        if finished and (table or not (written or args.json)):
            summary.show(finished)
    return int(not written or any(s.error and not s.passed_over for s in batch.submissions))


def _text_to_ignore(name: str) -> str:
    try:
        with open(name, "rb") as file:
            return files.read_text(file, Path(name).suffix)
    except OSError as error:
        raise SeamlineError("bad_file", f"{name}: {files.unreadable(error)}") from error
    except SeamlineError as error:
        raise SeamlineError(error.code, f"{name}: {error}") from error


def _ignore(batch: Batch, given: list[str], keep_shared: bool) -> None:
    for note in batch.ignore(given, keep=lambda _: keep_shared):
        display.warn(note)
    for passage in batch.shared:
        if passage["ignored"]:
            display.warn(
                f"Ignoring “{wording.quotation(passage['text'])}”, which stands in "
                f"{passage['holders']:,} of the texts. To check it too, add --keep-shared."
            )


def _tell(submission: Submission, as_json: bool, in_full: bool) -> None:
    for message in submission.messages:
        display.warn(f"{submission.label}: {message}")
    if as_json:
        tqdm.write(json.dumps(submission.to_dict()))
        sys.stdout.flush()
    elif in_full and submission.result:
        if submission.part:
            print(f"\n{one_line(submission.part)}\n")
        display.show(submission.contents.text, submission.result)
        if "dart" in submission.result:
            deep_display.show(submission.result["dart"])


def _load(args: argparse.Namespace) -> _Check:
    deep = _load_deep() if args.deep else None
    profile = Profile(catalogue.locate(args.model))
    if (spec := profile.manifest.perplexity_model) and not spec.cached():
        print(f"Downloading what `{profile.manifest.name}` needs, once.", file=sys.stderr)
    return functools.partial(_check, Detector(profile), deep)


def _load_deep() -> "DeepCheck":
    extras.require("dart", "The deep check")
    from seamline.dart.choices import Choices
    from seamline.dart.deep_check import DeepCheck

    return DeepCheck(Choices.load())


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
