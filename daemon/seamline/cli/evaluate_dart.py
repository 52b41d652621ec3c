"""`seamline eval dart`, `dart-features` and `dart-graphs`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from seamline import extras
from seamline.cli import deep, default_data, work_folder
from seamline.dart.choices import Choices
from seamline.detect.detector import Detector
from seamline.profiles import catalogue
from seamline.profiles.profile import Profile
from seamline.storage import write_text

NAMES = ("dart", "dart-features", "dart-graphs")
FORMAT = 1

_COLUMNS = {
    "single": "single-candidate F1",
    "multi": "multi-candidate F1",
    "humans_named": "% of human texts given a model's name",
    "humans_flagged": "% of human texts flagged",
}
_PUBLISHED = {
    "The paper's tree, on other data": {"single": 96.5, "multi": 81.2},
    "The paper's SVM, on other data": {"single": 82.8, "multi": 65.0},
}


def run(args: argparse.Namespace) -> None:
    if len(args.names) > 1 or args.test:
        args.wrong_usage(
            "DART's experiments have their own texts, and take no other name or --test"
        )
    (name,) = args.names
    scores = {"dart": _paper, "dart-features": _features, "dart-graphs": _own_graphs}[name](args)
    _report(scores, args.out, name)


def _paper(args: argparse.Namespace) -> dict[str, Any]:
    origins = deep.origins(args, args.texts)
    from seamline.research.dart import paper

    return paper.run(origins, Detector(Profile(catalogue.locate())))


def _features(args: argparse.Namespace) -> dict[str, Any]:
    if not args.rephrasings or args.corpus:
        args.wrong_usage("`dart-features` takes --rephrasings FILE, and no --corpus")
    extras.require("dart", "The deep check")
    from seamline.backbones import causal
    from seamline.dart.local_rephraser import LocalRephraser
    from seamline.research.dart import rephrased

    entries, work = rephrased.read(args.rephrasings)[: args.texts], work_folder.announced(args.work)
    if args.rephraser:
        entries = rephrased.again(entries, LocalRephraser(causal.describe(args.rephraser)), work)
    scores = rephrased.run(entries, Choices.load().load_parser(), work)
    return {"rephraser": args.rephraser or f"that of {args.rephrasings.name}", **scores}


def _own_graphs(args: argparse.Namespace) -> dict[str, Any]:
    data = default_data.corpus(args.corpus)
    extras.require("dart", "The deep check")
    from seamline.research.dart import own_graphs

    parser, detector = Choices.load().load_parser(), Detector(Profile(catalogue.locate()))
    count, work = args.texts or sys.maxsize, work_folder.announced(args.work)
    return own_graphs.run(data, count, parser, detector, work)


def _report(scores: dict[str, Any], out: Path, name: str) -> None:
    methods = scores["f1"] | _PUBLISHED
    keys = [key for key in _COLUMNS if any(key in row for row in scores["f1"].values())]
    rows = [["method", *map(_COLUMNS.__getitem__, keys)], ["---"] * (1 + len(keys))]
    rows += [[method, *(str(row.get(key, "")) for key in keys)] for method, row in methods.items()]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    write_text(out / f"{name}.json", json.dumps({"format": FORMAT, **scores}, indent=2) + "\n")
    write_text(out / f"{name}.md", table)
    print(table, end="")
    print(f"This table, and more figures in {name}.json, are in {out}.", file=sys.stderr)
