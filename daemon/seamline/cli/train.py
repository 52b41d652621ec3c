"""`seamline train` and `seamline validate`."""

import argparse
import json
import re
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from seamline import extras
from seamline.cli import deep, default_data, work_folder
from seamline.errors import SeamlineError
from seamline.profiles import catalogue
from seamline.profiles.profile import Profile

if TYPE_CHECKING:
    from seamline.training.recipe import Run


def run(args: argparse.Namespace) -> None:
    if (args.parser or args.deep) and args.perplexity_model:
        args.wrong_usage("--perplexity-model makes a profile, and no part of the deep check")
    if args.deep_texts and not args.deep:
        args.wrong_usage("--deep-texts goes with --deep")
    (deep.train_parser if args.parser else deep.train_classifier if args.deep else _profiles)(args)


def _profiles(args: argparse.Namespace) -> None:
    names = ["fast"] if args.fast_only else ["fast", "balanced"]
    if args.perplexity_model:
        short = re.sub(r"[^a-z0-9]+", "-", args.perplexity_model.rpartition("/")[2].lower())
        names = [args.name or short.strip("-")[:40]]
        catalogue.require_plain_name(names[0])
        if names == ["fast"] or args.fast_only:
            args.wrong_usage("`fast` has no perplexity model")
    elif args.name:
        args.wrong_usage("--name goes with --perplexity-model")
    prepared = _prepared(args)
    from seamline.training import recipe

    for name in names:
        recipe.fit(prepared, args.out / name)
    made = args.out / names[-1]
    print(f"Done. Try: seamline check --model {made} FILE", file=sys.stderr)
    print(f"To have it in the tray: seamline models add {made}", file=sys.stderr)


def validate(args: argparse.Namespace) -> None:
    extras.require("train", "Validation")
    from seamline.training import prose, unknown_families, validation

    if args.question != "prose":
        rows = {
            "views": validation.what_each_view_adds,
            "sources": validation.sources_left_out,
            "families": unknown_families.report,
        }[args.question](_prepared(args))
    elif args.packages:
        rows = validation.well_known_texts(prose.records(args.packages, "test"), args.model)
    else:
        raise SeamlineError("bad_request", "`validate prose` needs --packages.")
    for row in rows:
        print(json.dumps(row))


def _prepared(args: argparse.Namespace) -> "Run":
    corpus = default_data.corpus(args.corpus)
    extras.require("train", "Training")
    from seamline.training import recipe
    from seamline.training.plan import ON_A_BASE, Plan

    counts = {name: n for name, n in vars(args).items() if name.endswith("_texts") and n}
    plan, base = Plan(**counts), args.base
    if args.perplexity_model:
        for name in sorted(counts.keys() & {"encoder_texts", "second_round_texts"}):
            flag = "--" + name.replace("_", "-")
            print(f"{flag} has no effect, since the base's encoder is kept.", file=sys.stderr)
            del counts[name]
        plan = replace(ON_A_BASE, perplexity_model=args.perplexity_model, **counts)
        base = base or "fast"
    work = work_folder.announced(args.work)
    if not args.packages:
        print("Without --packages, no manuals, licences or old books are learnt.", file=sys.stderr)
    profile = Profile(catalogue.locate(base)) if base else None
    return recipe.prepare(corpus, args.packages, work, plan, profile)
