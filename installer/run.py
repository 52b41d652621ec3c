#!/usr/bin/env python3
"""Sets up what is missing, then runs Seamline.

run.py                      install or upgrade, and start the daemon
run.py ARGS                 run `seamline ARGS`
run.py test [PYTEST ARGS]   run the tests
run.py lint                 run the linters and the type checkers
"""

from __future__ import annotations

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import dev_tools
import environment


def main(args: list[str]) -> int:
    command = args[0] if args else "setup"
    extras = {"test": {"test", "lint"}, "lint": {"test", "lint"}, "bench": {"bench"}}
    extras |= {name: {"train"} for name in ("train", "validate", "eval")}
    deep = {
        "check": {"--deep"},
        "deep": {"install", "parser"},
        "train": {"--deep", "--parser"},
        "eval": {"dart"},
    }.get(command, set()) & {arg.partition("=")[0] for arg in args}
    with ThreadPoolExecutor() as beside:
        browsers = beside.submit(dev_tools.install_browsers) if command == "test" else None
        python = environment.prepare(extras.get(command, set()) | ({"dart"} if deep else set()))
    if browsers:
        browsers.result()
        dev_tools.install_node_packages()
        return dev_tools.run_tests(python, args[1:])
    if command == "lint":
        dev_tools.install_node_packages()
        linters = [
            [python, "-m", *tool.split()] for tool in ("ruff check", "ruff format --check", "mypy")
        ]
        linters.append([dev_tools.npm(), "run", "--silent", "lint"])
        return max(subprocess.call(linter, cwd=environment.ROOT) != 0 for linter in linters)
    status = subprocess.call([python, "-P", "-m", "seamline", *(args or ["setup"])])
    if command == "uninstall" and not status and not {"-h", "--help"} & set(args):
        environment.remove()
    return status


if __name__ == "__main__":
    try:
        sys.exit(int(main(sys.argv[1:])))
    except environment.SetupError as error:
        sys.exit(f"seamline: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
