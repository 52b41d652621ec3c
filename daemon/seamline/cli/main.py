"""The commands and their arguments. A command's module is imported only when it runs."""

import argparse
import importlib
import io
import os
import sys
from pathlib import Path
from typing import Any

import seamline
from seamline.errors import SeamlineError

_CORPUS = "a corpus's folder, or one of RoFT's CSV files"


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    args = _parser().parse_args(argv)
    module, function = args.run.split(":")
    try:
        return int(getattr(importlib.import_module(f"seamline.cli.{module}"), function)(args) or 0)
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python would complain once more on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (SeamlineError, OSError) as error:
        print(f"seamline: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _count(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number above 0")
    return int(value)


def _port(value: str) -> int:
    if not value.isdecimal() or int(value) > 65535:
        raise argparse.ArgumentTypeError(f"{value!r} is not a port from 0 to 65535")
    return int(value)


def _command(commands: Any, name: str, run: str, meaning: str) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(name, help=meaning, description=meaning)
    parser.set_defaults(run=run, wrong_usage=parser.error)
    return parser


def _daemon_commands(commands: Any) -> None:
    setup = _command(commands, "setup", "setup:setup", "install or upgrade, and start the daemon")
    setup.add_argument(
        "--user-data-dir", type=Path, metavar="DIR", help="also for a Chromium started with this"
    )
    setup.add_argument("--autostart", action=argparse.BooleanOptionalAction, help="start at login")
    remove = _command(commands, "uninstall", "setup:uninstall", "remove all that Seamline made")
    remove.add_argument("--yes", action="store_true", help="do not ask")
    remove.add_argument(
        "--keep-settings", action="store_true", help="and pairings, and your models"
    )
    _command(commands, "start", "daemon:start", "start the daemon and its tray icon")
    serve = _command(commands, "serve", "daemon:serve", "run the daemon in the foreground")
    serve.add_argument("--port", type=_port, metavar="N")
    serve.add_argument("--tray", action="store_true", help="with its tray icon")
    serve.add_argument("--quiet", action="store_true", help="log to the file alone")
    _command(commands, "stop", "daemon:stop", "stop the daemon")
    for name, meaning in {
        "status": "say how each part stands",
        "doctor": "the same, and check the models' files; exit with 1 on a fault",
    }.items():
        _command(commands, name, f"status:{name}", meaning).add_argument(
            "--json", action="store_true"
        )
    _command(commands, "unload", "daemon:unload", "free the models' memory until the next check")
    autostart = _command(commands, "autostart", "daemon:autostart", "start at login, or not")
    autostart.add_argument("state", nargs="?", choices=("on", "off"))
    _command(commands, "pair", "daemon:pair", "print a code that pairs a Snap or Flatpak browser")
    log = _command(commands, "log", "daemon:log", "print where the log is")
    log.add_argument("--open", action="store_true", help="and open it")


def _model_commands(commands: Any) -> None:
    models = commands.add_parser("models", help="list, choose, download, add or remove models")
    actions = models.add_subparsers(required=True, metavar="ACTION")
    listing = _command(actions, "list", "models:list_models", "list the models")
    listing.add_argument("--json", action="store_true")
    for name, meaning in {
        "use": "make a model the active one, downloading it if need be",
        "pull": "download a model, or mend its download",
        "remove": "delete a model's download, or a model that you added",
    }.items():
        _command(actions, name, f"models:{name}", meaning).add_argument("name")
    add = _command(actions, "add", "models:add", "copy in a folder that `seamline train` made")
    add.add_argument("folder", type=Path)
    add.add_argument("--name", help="what to call it")


def _deep_commands(commands: Any) -> None:
    deep = _command(commands, "deep", "deep:show", "show or choose the deep check's parts")
    actions = deep.add_subparsers(metavar="ACTION")
    _command(actions, "install", "deep:install", "add what it needs to Seamline's environment")
    parser = _command(actions, "parser", "deep:parser", "choose what reads a sentence's meaning")
    parser.add_argument("name", metavar="compact|bart|FOLDER", help="ours, amrlib's or your own")
    parser.add_argument("--url", help="another place to download amrlib's from")
    rephraser = _command(actions, "rephraser", "deep:rephraser", "choose what rephrases")
    rephraser.add_argument("url", metavar="local|URL", help="such as http://127.0.0.1:11434/v1")
    rephraser.add_argument("--model", metavar="NAME", help="the server's model")
    rephraser.add_argument(
        "--text-may-leave", action="store_true", help="agree to a server on another computer"
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="seamline", description=seamline.__doc__)
    parser.add_argument("--version", action="version", version=f"seamline {seamline.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    check = _command(commands, "check", "check:run", "check files, folders or standard input")
    check.add_argument(
        "paths",
        nargs="*",
        metavar="FILE",
        help=".txt, .md, .html, .docx, .odt, .rtf, .tex, .pdf, a folder, or -",
    )
    check.add_argument("--model", metavar="NAME", help="a profile's name or folder")
    check.add_argument("--quotations", action="store_true", help="check block quotations too")
    check.add_argument("--deep", action="store_true", help="also rephrase, and compare meanings")
    output = check.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="one result a line")
    output.add_argument(
        "--csv", nargs="?", const="-", metavar="OUT.csv", help="the summary table as CSV"
    )
    check.add_argument(
        "--batch", metavar="FILE", help='{"id", "text"} a line in, a result a line out'
    )

    _daemon_commands(commands)
    _model_commands(commands)
    _deep_commands(commands)

    extension = _command(commands, "extension", "extension:run", "print the extension's folder")
    extension.add_argument(
        "--zip", type=Path, nargs="?", const=Path(), metavar="DIR", help="build the store zips"
    )

    bench = _command(commands, "bench", "bench:run", "time each model beside Fast-DetectGPT")
    bench.add_argument("--texts", type=Path, metavar="FILE", help='{"text"} a line')
    bench.add_argument(
        "--model", action="append", metavar="NAME", help="time this one; it may be given again"
    )
    bench.add_argument("--limit", type=_count, default=30, metavar="N", help="texts to time (30)")
    bench.add_argument("--no-long", action="store_true", help="leave out the long texts")
    bench.add_argument("--no-browser", action="store_true", help="leave out Chromium")
    bench.add_argument("--no-deep", action="store_true", help="leave out the deep check")
    bench.add_argument("--json", action="store_true")

    _training_commands(commands)
    return parser


def _training_commands(commands: Any) -> None:
    train = _command(commands, "train", "train:run", "fit the profiles; run again to resume")
    train.add_argument("--out", type=Path, default=Path("trained"), metavar="DIR")
    what = train.add_mutually_exclusive_group()
    what.add_argument("--fast-only", action="store_true", help="leave out `balanced`")
    what.add_argument(
        "--parser",
        type=Path,
        nargs="?",
        const=Path("../shared/amr"),
        metavar="DIR",
        help="train the deep check's parser instead, on these AMR graphs",
    )
    what.add_argument("--deep", action="store_true", help="fit the deep check's classifier instead")
    train.add_argument("--epochs", type=_count, default=2, metavar="N", help="of the parser (2)")
    train.add_argument("--deep-texts", type=_count, metavar="N", help="for the classifier (400)")
    train.add_argument("--name", help="of the profile that --perplexity-model makes")
    validate = _command(commands, "validate", "train:validate", "measure a training run's parts")
    validate.add_argument("question", choices=("views", "sources", "families", "prose"))
    validate.add_argument("--model", metavar="NAME", help="the profile that `prose` is checked by")
    for command in (train, validate):
        _recipe_options(command)

    score = _command(
        commands, "eval", "evaluate:run", "score profiles and the RoFT paper's methods"
    )
    score.add_argument(
        "names", nargs="*", metavar="NAME", help="a profile or method (by default, all), or `dart`"
    )
    score.add_argument("--corpus", type=Path, metavar="PATH", help=_CORPUS)
    score.add_argument("--test", type=Path, metavar="FILE", help="in place of its test split")
    score.add_argument("--texts", type=_count, metavar="N", help="to fit on (3000; for dart, 400)")
    score.add_argument(
        "--transfer",
        choices=("quick", "all", "none"),
        default="quick",
        help="which methods are also scored with a domain or a generator left out (quick)",
    )
    score.add_argument("--work", type=Path, metavar="DIR", help="for checkpoints and features")
    score.add_argument("--out", type=Path, default=Path("evaluation"), metavar="DIR")


def _recipe_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--corpus", type=Path, default=Path("../shared/corpus"), metavar="PATH", help=_CORPUS
    )
    command.add_argument("--packages", type=Path, metavar="DIR", help="unpacked manuals and books")
    command.add_argument("--work", type=Path, metavar="DIR", help="for checkpoints and features")
    command.add_argument(
        "--perplexity-model",
        metavar="NAME",
        help="fit one profile, on this model of the hub",
    )
    command.add_argument(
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
        command.add_argument(f"--{option}-texts", type=_count, metavar="N", help=meaning)
