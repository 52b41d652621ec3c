"""`seamline eval`."""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seamline import extras, settings
from seamline.errors import SeamlineError
from seamline.profiles import catalogue
from seamline.profiles.profile import Profile
from seamline.storage import write_text

if TYPE_CHECKING:
    from seamline.training.evaluation.method import Method

FORMAT = 1

_CORPUS, _BOUNDARY_TEXTS = Path("../shared/corpus"), Path("../shared/bench/boundary.jsonl")


def run(args: argparse.Namespace) -> None:
    extras.require("train", "Evaluation")
    from seamline.training.baselines import catalogue as baselines
    from seamline.training.evaluation import experiments, plots, profiles, tables
    from seamline.training.evaluation.study import Study

    methods = baselines.methods(baselines.Models())
    chosen = _chosen(args.names or [*methods, *catalogue.names()], methods)
    data = args.corpus or _CORPUS
    test = args.test or (_BOUNDARY_TEXTS if not args.corpus and _BOUNDARY_TEXTS.is_file() else None)
    work = args.work or settings.cache_folder() / "training"
    print(f"Work is kept in {work}. If this stops, run it again to go on.", file=sys.stderr)
    study = Study(data, test, work, args.texts)
    results: dict[str, Any] = {"format": FORMAT, "test": (test or data).name, "methods": {}}
    for name, method in chosen.items():
        print(f"Scoring {name}", file=sys.stderr)
        if isinstance(method, Profile):
            found = experiments.of_profile(study, method, f"`{name}`")
            method = profiles.refitted(method, f"`{name}`")
        else:
            found = experiments.of_method(study, method)
        if args.transfer == "all" or (args.transfer == "quick" and not method.slow):
            found |= experiments.transfers(study, method)
        # After each method, so that a long run has something to show.
        results["methods"][name] = found
        write_text(args.out / "results.json", json.dumps(results, indent=2) + "\n")
        write_text(args.out / "tables.md", tables.markdown(results))
        plots.confusion(found, args.out / f"confusion-{name}.png")
        if "reliability" in found:
            plots.reliability(found, args.out / f"reliability-{name}.png")
    print(tables.markdown(results), end="")
    print(f"The figures, these tables and the plots are in {args.out}.", file=sys.stderr)


def _chosen(names: list[str], methods: "dict[str, Method]") -> "dict[str, Method | Profile]":
    """All are looked up first, lest a misspelt name be found hours into the run."""
    chosen: dict[str, Method | Profile] = {}
    for name in dict.fromkeys(names):
        if name in methods:
            chosen[name] = methods[name]
            continue
        try:
            profile = Profile(catalogue.locate(name))
        except SeamlineError as error:
            if error.code != "unknown_model":
                raise
            known = f"The paper's methods are: {', '.join(methods)}."
            raise SeamlineError(error.code, f"{error.message} {known}") from error
        label = name if name in catalogue.names() else f"my-{profile.manifest.name}"
        chosen[f"{label}-{len(chosen) + 1}" if label in chosen else label] = profile
    return chosen
