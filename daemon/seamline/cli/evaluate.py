"""`seamline eval`."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from seamline import extras
from seamline.cli import default_data, evaluate_dart, evaluate_documents, work_folder
from seamline.errors import SeamlineError
from seamline.profiles import catalogue
from seamline.profiles.profile import Profile

if TYPE_CHECKING:
    from seamline.research.roft.method import Method

_TEXTS = 3000


def run(args: argparse.Namespace) -> None:
    if (args.rephrasings or args.rephraser) and args.names != ["dart-features"]:
        args.wrong_usage("--rephrasings and --rephraser go with `dart-features`")
    if args.documents:
        if args.corpus or args.test or args.texts:
            args.wrong_usage("--documents takes no --corpus, --test or --texts")
        evaluate_documents.run(args)
    elif set(args.names) & set(evaluate_dart.NAMES):
        evaluate_dart.run(args)
    else:
        _roft(args)


def _roft(args: argparse.Namespace) -> None:
    extras.require("train", "Evaluation")
    from seamline.research.roft import experiments, profiles
    from seamline.research.roft.baselines import catalogue as baselines
    from seamline.research.roft.results import Results
    from seamline.research.roft.study import Study

    methods = baselines.methods(baselines.Models())
    every = [name for name, method in methods.items() if not method.on_request]
    chosen = _chosen(args.names or [*every, *catalogue.names()], methods)
    fits = args.transfer != "none" or not all(isinstance(c, Profile) for c in chosen.values())
    data, test = _data(args, fits)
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


def _data(args: argparse.Namespace, fits: bool) -> tuple[Path, Path | None]:
    """The corpus, and the file that replaces its test split."""
    test = args.test
    if not (test or args.corpus) and default_data.BOUNDARY_TEXTS.is_file():
        test = default_data.BOUNDARY_TEXTS
    if test and not fits:
        return args.corpus or default_data.CORPUS, test
    data = default_data.corpus(args.corpus)
    if not (test or args.corpus):
        missing = default_data.BOUNDARY_TEXTS.resolve()
        print(f"There is no {missing}, so the corpus's test split is scored.", file=sys.stderr)
    return data, test


def _chosen(names: list[str], methods: "dict[str, Method]") -> "dict[str, Method | Profile]":
    """All names are looked up first, so that a misspelt one does not end a long run."""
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
