"""Gives each command the environment and the extras that it needs, and runs it."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dev_tools
import development
import installation
from steps import ROOT

_EXTRAS = {
    "test": {"test", "lint"},
    "lint": {"test", "lint"},
    "bench": {"bench"},
    **{name: {"train"} for name in ("train", "validate", "eval")},
}
# The arguments by which a command asks for the deep check.
_DEEP = {
    "check": {"--deep"},
    "deep": {"install", "parser"},
    "train": {"--deep", "--parser"},
    "eval": {"dart"},
}
# These act on what is installed, whichever version that is.
_ABOUT_THE_INSTALLATION = set(
    "add autostart deep doctor log pair start status stop uninstall unload".split()
)


def run(args: list[str]) -> int:
    command, rest = (args[0], args[1:]) if args else ("setup", [])
    asks_for_help = bool({"-h", "--help"} & set(rest))
    if command == "setup" and not asks_for_help:
        return installation.set_up(rest)
    if command == "test":
        return _test(rest)

    extras = set(rest) if command == "add" else _EXTRAS.get(command, set())
    if _DEEP.get(command, set()) & {arg.partition("=")[0] for arg in rest}:
        extras = extras | {"dart"}
    python = _prepare(command, extras)
    if command == "add":
        return 0
    if command == "lint":
        return dev_tools.run_linters(python)
    status = subprocess.call([python, "-P", "-m", "seamline", *args])
    if command == "uninstall" and not status and not asks_for_help:
        development.remove()
    return status


def _prepare(command: str, extras: set[str]) -> Path:
    copy = installation.current()
    if copy and (
        copy.folder == ROOT
        or command in _ABOUT_THE_INSTALLATION
        or (command not in _EXTRAS and copy.has_this_source())
    ):
        copy.add(extras)
        return copy.python
    return development.prepare(extras)


def _test(args: list[str]) -> int:
    marker = dev_tools.chosen_marker(args)
    if marker == "gpu":
        python = dev_tools.python_with_torch() or development.prepare(_EXTRAS["test"])
        return dev_tools.run_gpu_tests(python, args)
    with ThreadPoolExecutor() as beside:
        programs = beside.submit(dev_tools.install_programs, marker)
        python = development.prepare(_EXTRAS["test"])
    programs.result()
    if marker == "windows":
        return dev_tools.run_tests(python, ["-n", "0", "tests/windows", *args])
    dev_tools.install_node_packages()
    return dev_tools.run_tests(python, args)
