"""`seamline eval`."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from seamline import extras
from seamline.cli import deep, work_folder
from seamline.errors import SeamlineError
from seamline.profiles import catalogue
from seamline.profiles.profile import Profile

if TYPE_CHECKING:
    from seamline.training.evaluation.method import Method

_CORPUS, _BOUNDARY_TEXTS = Path("../shared/corpus"), Path("../shared/bench/boundary.jsonl")
_TEXTS = 3000


def run(args: argparse.Namespace) -> None:
    if "dart" in args.names:
        if len(args.names) > 1 or args.test:
            args.wrong_usage("`dart` has texts of its own, so it takes no other name and no --test")
        deep.evaluate(args)
        return
    extras.require("train", "Evaluation")
    from seamline.training.baselines import catalogue as baselines
    from seamline.training.evaluation import experiments, profiles
    from seamline.training.evaluation.results import Results
    from seamline.training.evaluation.study import Study

    methods = baselines.methods(baselines.Models())
    chosen = _chosen(args.names or [*methods, *catalogue.names()], methods)
    data = args.corpus or _CORPUS
    test = args.test or (_BOUNDARY_TEXTS if not args.corpus and _BOUNDARY_TEXTS.is_file() else None)
    work = work_folder.announced(args.work)
    study = Study(data, test, work, args.texts or _TEXTS)
    results = Results(args.out, study, [*methods, *catalogue.names()])
    for name, one in chosen.items():
        method = profiles.refitted(one, f"`{name}`") if isinstance(one, Profile) else one
        found = results.of(name, method)
        print(f"{name} is in {args.out} already" if found else f"Scoring {name}", file=sys.stderr)
        if not found and isinstance(one, Profile):
            found = experiments.of_profile(study, one, method.title)
        results.put(name, method, found := found or experiments.of_method(study, method))
        wanted = args.transfer == "all" or (args.transfer == "quick" and not method.slow)
        if wanted and experiments.KINDS[0] not in found:
            results.put(name, method, found | experiments.transfers(study, method))
    print(results.markdown(), end="")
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
