"""`seamline models`."""

import argparse
import json
import sys

from seamline.profiles import catalogue


def list_models(args: argparse.Namespace) -> None:
    entries = catalogue.entries()
    if args.json:
        print(json.dumps(entries))
        return
    for entry in entries:
        active = "*" if entry["active"] else " "
        installed = "installed" if entry["installed"] else "not downloaded"
        print(f"{active} {entry['name']:10} {installed:15} {entry['description']}")


def use(args: argparse.Namespace) -> None:
    catalogue.use(args.name)
    print(f"Checks now use `{args.name}`.", file=sys.stderr)
