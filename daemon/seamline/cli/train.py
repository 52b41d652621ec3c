"""`seamline train`."""

import argparse
import sys

from seamline import extras, settings


def run(args: argparse.Namespace) -> None:
    extras.require("train", "Training")
    from seamline.training.pipeline import Run
    from seamline.training.recipe import Recipe

    counts = {name: n for name, n in vars(args).items() if name.endswith("_texts") and n}
    work = args.work or settings.cache_folder() / "training"
    names = ["fast"] if args.fast_only else ["fast", "balanced"]
    print(f"Work is kept in {work}. If this stops, run it again to go on.", file=sys.stderr)
    Run(args.corpus, work, Recipe(**counts)).fit(args.out, names)
    print(f"Done. Try: seamline check --model {args.out / names[-1]} FILE", file=sys.stderr)
