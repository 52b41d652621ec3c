"""The commands and their arguments. A command's module is imported only when it runs."""

import argparse
import importlib
import io
import os
import sys
from pathlib import Path
from typing import Any

import seamline
from seamline.cli import training_arguments
from seamline.cli.arguments import command, count
from seamline.errors import SeamlineError
from seamline.report.characters import harmless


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
        print(f"seamline: {harmless(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _port(value: str) -> int:
    if not value.isdecimal() or int(value) > 65535:
        raise argparse.ArgumentTypeError(f"{value!r} is not a port from 0 to 65535")
    return int(value)


def _daemon_commands(commands: Any) -> None:
    setup = command(commands, "setup", "setup:setup", "install or upgrade, and start the daemon")
    setup.add_argument(
        "--user-data-dir", type=Path, metavar="DIR", help="also for a Chromium started with this"
    )
    setup.add_argument("--autostart", action=argparse.BooleanOptionalAction, help="start at login")
    remove = command(commands, "uninstall", "setup:uninstall", "remove all that Seamline made")
    remove.add_argument("--yes", action="store_true", help="do not ask")
    remove.add_argument(
        "--keep-settings", action="store_true", help="and pairings, and your models"
    )
    command(commands, "start", "daemon:start", "start the daemon and its tray icon")
    serve = command(commands, "serve", "daemon:serve", "run the daemon in the foreground")
    serve.add_argument("--port", type=_port, metavar="N")
    serve.add_argument("--tray", action="store_true", help="with its tray icon")
    serve.add_argument("--quiet", action="store_true", help="log to the file alone")
    command(commands, "stop", "daemon:stop", "stop the daemon")
    for name, meaning in {
        "status": "say how each part stands",
        "doctor": "the same, and check the models' files; exit with 1 on a fault",
    }.items():
        command(commands, name, f"status:{name}", meaning).add_argument(
            "--json", action="store_true"
        )
    command(commands, "unload", "daemon:unload", "free the models' memory until the next check")
    autostart = command(commands, "autostart", "daemon:autostart", "start at login, or not")
    autostart.add_argument("state", nargs="?", choices=("on", "off"))
    command(commands, "pair", "daemon:pair", "print a code that pairs a Snap or Flatpak browser")
    log = command(commands, "log", "daemon:log", "print where the log is")
    log.add_argument("--open", action="store_true", help="and open it")


def _model_commands(commands: Any) -> None:
    models = commands.add_parser("models", help="list, choose, download, add or remove models")
    actions = models.add_subparsers(required=True, metavar="ACTION")
    listing = command(actions, "list", "models:list_models", "list the models")
    listing.add_argument("--json", action="store_true")
    for name, meaning in {
        "use": "make a model the active one, downloading it if need be",
        "pull": "download a model, or mend its download",
        "remove": "delete a model's download, or a model that you added",
    }.items():
        command(actions, name, f"models:{name}", meaning).add_argument("name")
    add = command(actions, "add", "models:add", "copy in a folder that `seamline train` made")
    add.add_argument("folder", type=Path)
    add.add_argument("--name", help="what to call it")


def _deep_commands(commands: Any) -> None:
    deep = command(commands, "deep", "deep:show", "show or choose the deep check's parts")
    actions = deep.add_subparsers(metavar="ACTION")
    command(actions, "install", "deep:install", "add what it needs to Seamline's environment")
    parser = command(actions, "parser", "deep:parser", "choose what reads a sentence's meaning")
    parser.add_argument("name", metavar="compact|bart|FOLDER", help="ours, amrlib's or your own")
    parser.add_argument("--url", help="another place to download amrlib's from")
    rephraser = command(actions, "rephraser", "deep:rephraser", "choose what rephrases")
    rephraser.add_argument("url", metavar="local|URL", help="such as http://127.0.0.1:11434/v1")
    rephraser.add_argument("--model", metavar="NAME", help="the server's model")
    rephraser.add_argument(
        "--text-may-leave", action="store_true", help="agree to a server on another computer"
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="seamline", description=seamline.__doc__)
    parser.add_argument("--version", action="version", version=f"seamline {seamline.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    check = command(commands, "check", "check:run", "check files, folders or standard input")
    check.add_argument(
        "paths",
        nargs="*",
        metavar="FILE",
        help=".txt, .md, .html, .docx, .odt, .rtf, .tex, .pdf, .csv, .json, a folder, a zip, or -",
    )
    check.add_argument("--model", metavar="NAME", help="a profile's name or folder")
    check.add_argument("--quotations", action="store_true", help="check block quotations too")
    check.add_argument("--deep", action="store_true", help="also rephrase, and compare meanings")
    check.add_argument(
        "--ignore",
        action="append",
        default=[],
        metavar="FILE",
        help="text that is nobody's own, such as the assignment; it may be given again",
    )
    check.add_argument(
        "--keep-shared", action="store_true", help="check even what most of the texts share"
    )
    check.add_argument("--column", metavar="NAME", help="check each row of a CSV or JSON by this")
    check.add_argument(
        "--pool", metavar="NAME", help="also check short rows together if this column is the same"
    )
    check.add_argument(
        "--report", metavar="OUT.html", help="a report of all; or OUT.zip, with one for each text"
    )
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

    extension = command(commands, "extension", "extension:run", "print the extension's folder")
    extension.add_argument(
        "--zip", type=Path, nargs="?", const=Path(), metavar="DIR", help="build the store zips"
    )

    bench = command(commands, "bench", "bench:run", "time each model beside Fast-DetectGPT")
    bench.add_argument("--texts", type=Path, metavar="FILE", help='{"text"} a line')
    bench.add_argument(
        "--model", action="append", metavar="NAME", help="time this one; it may be given again"
    )
    bench.add_argument("--limit", type=count, default=30, metavar="N", help="texts to time (30)")
    bench.add_argument("--no-long", action="store_true", help="leave out the long texts")
    bench.add_argument("--no-batch", action="store_true", help="leave out the batches of files")
    bench.add_argument("--no-browser", action="store_true", help="leave out Chromium")
    bench.add_argument("--no-deep", action="store_true", help="leave out the deep check")
    bench.add_argument("--json", action="store_true")

    training_arguments.add(commands)
    return parser
