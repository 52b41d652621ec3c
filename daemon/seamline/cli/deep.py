"""`seamline deep`, and the deep check's part in `train`."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from seamline import extras
from seamline.cli import default_data, work_folder
from seamline.dart import installing
from seamline.dart.choices import Choices
from seamline.dart.server_rephraser import Server
from seamline.progress import download_bar

if TYPE_CHECKING:
    from seamline.training.dart.origins import Origins

_TEXTS = 400


def show(_: argparse.Namespace | None = None) -> None:
    choices = Choices.load()
    server = choices.server
    print(f"Rephraser: {f'{server.model} at {server.url}' if server else 'the local model'}")
    if server and server.text_leaves:
        print("The sample of each text that is checked deeply leaves this computer.")
    print(f"Parser: {choices.parser or 'the compact one'}")


def install(_: argparse.Namespace) -> None:
    installing.install()
    print("The deep check is installed.", file=sys.stderr)


def rephraser(args: argparse.Namespace) -> None:
    if (args.url == "local") == bool(args.model):
        args.wrong_usage("name either `local`, or a server's address and its --model")
    server = Server(args.url, args.model, args.text_may_leave) if args.model else None
    if server:
        server.require_usable()
    replace(Choices.load(), server=server).save()
    show()


def parser(args: argparse.Namespace) -> None:
    if args.url and args.name != "bart":
        args.wrong_usage("--url goes with `bart`")
    extras.require("dart", "The deep check")
    from seamline.dart import bart
    from seamline.dart.adapter import Adapter

    choices, source = Choices.load(), Path(args.name)
    with download_bar("The parser") as watch:
        if args.name == "compact":
            folder = None
        elif args.name == "bart":
            folder = bart.install(args.url or bart.URL, watch)
        else:
            folder = Adapter.load(source).merged(source, watch)
    replace(choices, parser=folder).save()
    show()


def train_parser(args: argparse.Namespace) -> None:
    extras.require("dart", "Training a parser")
    from seamline.training.dart import parser

    graphs, out = default_data.graphs(args.parser), args.out / "parser"
    made = parser.fit(graphs, out, work_folder.announced(args.work), args.epochs)
    print(json.dumps(made.smatch, indent=2))
    print(f"Done. To use it: seamline deep parser {out}", file=sys.stderr)


def train_classifier(args: argparse.Namespace) -> None:
    fitted = origins(args, args.deep_texts).fit()
    right = f"names the origin of {fitted.accuracy:.0%} of the calibration texts (chance: 20%)"
    print(f"Done. {fitted.save()} {right}.", file=sys.stderr)


def origins(args: argparse.Namespace, count: int | None) -> "Origins":
    data = default_data.corpus(args.corpus)
    extras.require("dart", "The deep check")
    from seamline.training.dart.origins import Origins

    return Origins(Choices.load(), data, work_folder.announced(args.work), count or _TEXTS)
