"""`seamline bench`."""

import argparse
import json
import platform
import random
import sys
from pathlib import Path

from rich.console import Console
from rich.table import Table

from seamline import extras, settings
from seamline.bench import batches, measure, own_daemon, reading
from seamline.bench.contender import DEEP, PEER
from seamline.bench.measure import Figures
from seamline.dart.choices import Choices
from seamline.errors import SeamlineError
from seamline.limits import MAX_DEEP_WORDS
from seamline.profiles import catalogue

_BOUNDARY_TEXTS = Path("../shared/bench/boundary.jsonl")


def run(args: argparse.Namespace) -> None:
    extras.require("torch", "The benchmark's peer")
    from seamline.bench import matrix_peak

    path = args.texts or (_BOUNDARY_TEXTS if _BOUNDARY_TEXTS.is_file() else None)
    texts = _read(path) if path else _python_prose()
    random.Random(0).shuffle(texts)
    sample = texts[: args.limit]
    names = args.model or [e["name"] for e in catalogue.entries() if e["installed"] or e["active"]]
    for name in names:
        catalogue.named(name)
    report: Figures = {
        "machine": f"{platform.system()} {platform.machine()}, {settings.threads()} threads",
        "texts": f"{len(sample)} texts of {path or 'the Python reference'}",
        "contenders": measure.side_by_side([PEER, *names], sample),
        "matrix_peak": matrix_peak.measure(),
        "daemon_bytes": own_daemon.resident_bytes(sample[0]),
    }
    if not args.no_long:
        report["long"] = {name: measure.long_texts(name, texts) for name in names}
        report["reading"] = reading.measure(texts)
    if not args.no_batch:
        report["batches"] = {name: batches.measure(name, texts) for name in names}
    if not args.no_deep:
        try:
            extras.require("dart", "It")
            # It is merged once, which is no part of a cold start.
            Choices.load().parser_folder()
            report["deep"] = measure.deep(sample)
        except SeamlineError as error:
            print(f"The deep check was not timed. {error}", file=sys.stderr)
    if not args.no_browser:
        try:
            extras.require("bench", "It")
            from seamline.bench import click

            report["click"] = measure.spread(click.overheads([texts[-1], *sample[:20]]))
        except SeamlineError as error:
            print(f"The click to the highlight was not timed. {error}", file=sys.stderr)
    if args.json:
        print(json.dumps(report))
    else:
        _show(report)


def _read(path: Path) -> list[str]:
    try:
        texts = [
            json.loads(line)["text"] for line in path.read_bytes().splitlines() if line.strip()
        ]
    except (ValueError, KeyError, TypeError):
        texts = []
    if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
        raise SeamlineError("bad_file", f'{path} must hold a JSON object with "text" on each line.')
    return texts


def _python_prose() -> list[str]:
    from pydoc_data.topics import topics

    paragraphs = dict.fromkeys(p for topic in topics.values() for p in topic.split("\n\n"))
    words = " ".join(p for p in paragraphs if p[:1].isupper() and p.endswith(".")).split()
    return [" ".join(words[at : at + 220]) for at in range(0, len(words) - 220, 220)]


def _show(report: Figures) -> None:
    console, peer = Console(highlight=False, markup=False, width=110), report["contenders"][PEER]
    peaks = ", ".join(
        f"{rate / 1e9:.0f} G/s {kind}" for kind, rate in report["matrix_peak"].items()
    )
    console.print(f"{report['texts']}; {report['machine']}; matrix-multiply peak {peaks}\n")
    table = Table(
        "", "median", "95th", "of peer", "cold start", "peak memory", "of matrix peak", box=None
    )

    def times(figures: Figures) -> list[str]:
        milliseconds = [f"{figures[key] * 1000:.1f} ms" for key in ("median", "p95")]
        return [*milliseconds, f"{figures['median'] / peer['median']:.3f}"]

    for name, figures in report["contenders"].items():
        kind = "fp32" if name == PEER else "int8"
        share = figures["operations_a_second"] / report["matrix_peak"][kind]
        cold, memory = f"{figures['cold']:.2f} s", f"{figures['peak_bytes'] / 1e6:.0f} MB"
        table.add_row(name, *times(figures), cold, memory, f"{share:.0%} ({kind})", style="bold")
        for stage, seconds in figures["stages"].items():
            table.add_row(f"  {stage}", *times(seconds))
    if "click" in report:
        table.add_row("click to highlight, added", *times(report["click"]), style="bold")
    console.print(table)
    held = ", ".join(f"{size / 1e6:.0f} MB {when}" for when, size in report["daemon_bytes"].items())
    console.print(f"\nthe daemon with its default model: {held}")
    if pair := report.get("deep"):
        deep = pair[DEEP]
        stages = ", ".join(f"{stage} {s['median']:.1f} s" for stage, s in deep["stages"].items())
        console.print(
            f"\nthe deep check, {MAX_DEEP_WORDS} words: {deep['median']:.1f} s ({stages}), "
            f"{deep['median'] / pair[PEER]['median']:.0f} times the peer on the same words; "
            f"cold {deep['cold']:.1f} s; {deep['peak_bytes'] / 1e6:.0f} MB"
        )
    for name, (short, long) in report.get("long", {}).items():
        console.print(
            f"\n{name}, {long['words']:,} words against {short['words']:,}: "
            f"{long['seconds']:.1f} s, {long['seconds'] / short['seconds']:.2f} times as long; "
            f"{long['peak_bytes'] / 1e6:.0f} MB, "
            f"{long['peak_bytes'] / short['peak_bytes']:.2f} times the memory"
        )
    for name, figures in report.get("batches", {}).items():
        console.print(f"\n{name}, {_batch_line(figures)}")
    if "reading" in report:
        console.print("\nreading a file, and one ten times as long")
        console.print(_reading_table(report["reading"]))


def _batch_line(figures: Figures) -> str:
    (few, many), (small, large) = figures["files"], figures["peak_bytes"]
    single, whole = figures["single_seconds"], figures["batch_seconds"]
    return (
        f"{few} essays of {batches.WORDS} words as a batch: {whole:.1f} s, "
        f"{whole / (few * single):.2f} times their single checks; the first row after "
        f"{figures['first_row_seconds'] / single:.2f} checks' time; {many} files take "
        f"{large / 1e6:.0f} MB, {large / small:.2f} times the memory of {few}"
    )


def _reading_table(formats: dict[str, list[Figures]]) -> Table:
    table = Table("", "characters", "time", "allocated", "peak memory", box=None)
    units = {"seconds": (1e-3, "ms"), "allocated_bytes": (1e6, "MB"), "peak_bytes": (1e6, "MB")}
    for suffix, (short, long) in formats.items():
        cells = [
            f"{short[key] / unit:.1f}, {long[key] / unit:.1f} {name} "
            f"(x{long[key] / short[key]:.1f})"
            for key, (unit, name) in units.items()
        ]
        table.add_row(suffix, f"{short['characters']:,}, {long['characters']:,}", *cells)
    return table
