"""The arguments of `train`, `validate` and `eval`."""

import argparse
from pathlib import Path
from typing import Any

from seamline.cli import default_data
from seamline.cli.arguments import command, count

_CORPUS = f"a corpus's folder, or one of RoFT's CSV files ({default_data.CORPUS})"


def add(commands: Any) -> None:
    train = command(commands, "train", "train:run", "fit the profiles; run again to resume")
    train.add_argument("--out", type=Path, default=Path("trained"), metavar="DIR")
    what = train.add_mutually_exclusive_group()
    what.add_argument("--fast-only", action="store_true", help="leave out `balanced`")
    what.add_argument(
        "--parser",
        type=Path,
        nargs="?",
        const=default_data.GRAPHS,
        metavar="DIR",
        help="train the deep check's parser instead, on these AMR graphs",
    )
    what.add_argument("--deep", action="store_true", help="fit the deep check's classifier instead")
    train.add_argument("--epochs", type=count, default=2, metavar="N", help="of the parser (2)")
    train.add_argument("--deep-texts", type=count, metavar="N", help="for the classifier (400)")
    train.add_argument("--name", help="of the profile that --perplexity-model makes")
    validate = command(commands, "validate", "train:validate", "measure a training run's parts")
    validate.add_argument("question", choices=("views", "sources", "families", "prose"))
    validate.add_argument("--model", metavar="NAME", help="the profile that `prose` is checked by")
    for parser in (train, validate):
        _recipe_options(parser)

    score = command(commands, "eval", "evaluate:run", "score profiles, or the papers' methods")
    score.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="a profile or method (by default, all), or one of dart, dart-features and dart-graphs",
    )
    score.add_argument(
        "--documents",
        type=Path,
        metavar="FILE",
        help='score profiles (the active one) on your own documents: {"text", "label"} a line',
    )
    score.add_argument("--corpus", type=Path, metavar="PATH", help=_CORPUS)
    score.add_argument("--test", type=Path, metavar="FILE", help="in place of its test split")
    score.add_argument("--rephrasings", type=Path, metavar="FILE", help="dart-features's texts")
    score.add_argument("--rephraser", metavar="MODEL", help="a SmolLM2 model to rephrase them anew")
    score.add_argument("--texts", type=count, metavar="N", help="to fit on (3000; for dart, 400)")
    score.add_argument(
        "--transfer",
        choices=("quick", "all", "none"),
        default="quick",
        help="which methods are also scored with a domain or a generator left out (quick)",
    )
    score.add_argument("--work", type=Path, metavar="DIR", help="for checkpoints and features")
    score.add_argument("--out", type=Path, default=Path("evaluation"), metavar="DIR")


def _recipe_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--corpus", type=Path, metavar="PATH", help=_CORPUS)
    parser.add_argument("--packages", type=Path, metavar="DIR", help="unpacked manuals and books")
    parser.add_argument("--work", type=Path, metavar="DIR", help="for checkpoints and features")
    parser.add_argument(
        "--perplexity-model",
        metavar="NAME",
        help="fit one profile, on this model of the hub",
    )
    parser.add_argument(
        "--base",
        metavar="MODEL",
        help="whose encoder is trained on, or with --perplexity-model is kept (fast)",
    )
    for option, meaning in {
        "encoder": "examples that the encoder is first fine-tuned on",
        "second-round": "examples for its second round, on which the probe teaches it",
        "probe": "examples for the probe on the perplexity model",
        "held-out": "examples that the tagger is fitted on",
        "human": "human documents that thresholds are set and false alarms counted on",
        "generated": "generated examples that probabilities are set on",
        "precision": "texts on which each precision is compared with full precision",
    }.items():
        parser.add_argument(f"--{option}-texts", type=count, metavar="N", help=meaning)
