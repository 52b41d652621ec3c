"""`seamline models`."""

import argparse
import json
import sys
from typing import Any

from seamline.profiles import catalogue, library
from seamline.progress import download_bar
from seamline.service import lifecycle


def list_models(args: argparse.Namespace) -> None:
    entries = catalogue.entries()
    if args.json:
        print(json.dumps(entries))
        return
    width = max(len(entry["name"]) for entry in entries)
    for entry in entries:
        name = f"{'*' if entry['active'] else ' '} {entry['name']:{width}}"
        installed = "installed" if entry["installed"] else "not downloaded"
        about = f"{entry['size'] / 1e6:5,.0f} MB  {installed:15} {entry['description']}"
        print(f"{name} {entry['problem'] or about}")


def pull(args: argparse.Namespace) -> None:
    with download_bar(args.name) as watch:
        discarded = library.pull(args.name, watch)
    for path in discarded:
        print(f"{path} was damaged. The next check converts it again.", file=sys.stderr)
    print(f"`{args.name}` is here, and its files are as they should be.", file=sys.stderr)


def use(args: argparse.Namespace) -> None:
    with download_bar(args.name) as watch:

        def relay(progress: Any) -> None:
            if progress["stage"] == "downloading":
                watch(progress["done"], progress["total"])

        if daemon := lifecycle.find():
            from seamline.service import client

            client.ask(daemon, {"type": "use_model", "name": args.name}, relay)
        else:
            library.pull(args.name, watch)
            catalogue.use(args.name)
    print(f"Checks now use `{args.name}`.", file=sys.stderr)


def add(args: argparse.Namespace) -> None:
    name = library.add(args.folder, args.name)
    print(f"Added. To check with it: seamline models use {name}", file=sys.stderr)


def remove(args: argparse.Namespace) -> None:
    print(library.remove(args.name), file=sys.stderr)
    if daemon := lifecycle.find():
        from seamline.service import client

        # Or the daemon would go on answering under that name, even once another model has it.
        client.ask(daemon, {"type": "unload"})
