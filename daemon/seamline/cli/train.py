"""`seamline train` and `seamline validate`."""

import argparse
import json
import sys
from typing import TYPE_CHECKING

from seamline import extras, settings
from seamline.errors import SeamlineError

if TYPE_CHECKING:
    from seamline.training.stages import Stages


def run(args: argparse.Namespace) -> None:
    stages = _stages(args)
    from seamline.training import pipeline

    names = ["fast"] if args.fast_only else ["fast", "balanced"]
    for name in names:
        pipeline.fit(stages, name, args.out)
    print(f"Done. Try: seamline check --model {args.out / names[-1]} FILE", file=sys.stderr)


def validate(args: argparse.Namespace) -> None:
    extras.require("train", "Validation")
    from seamline.training import prose, unknown_families, validation

    if args.question != "prose":
        rows = {
            "views": validation.what_each_view_adds,
            "sources": validation.sources_left_out,
            "families": unknown_families.report,
        }[args.question](_stages(args))
    elif args.packages:
        rows = validation.well_known_texts(prose.records(args.packages, "test"), args.model)
    else:
        raise SeamlineError("bad_request", "`validate prose` needs --packages.")
    for row in rows:
        print(json.dumps(row))


def _stages(args: argparse.Namespace) -> "Stages":
    extras.require("train", "Training")
    from seamline.training.recipe import Recipe
    from seamline.training.stages import Stages

    counts = {name: n for name, n in vars(args).items() if name.endswith("_texts") and n}
    work = args.work or settings.cache_folder() / "training"
    print(f"Work is kept in {work}. If this stops, run it again to go on.", file=sys.stderr)
    if not args.packages:
        print("Without --packages, no manuals, licences or old books are learnt.", file=sys.stderr)
    return Stages(args.corpus, args.packages, work, Recipe(**counts))
