"""The outcome of checking each file, as JSON, as a table or as CSV."""

import csv
import io
import sys
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from seamline.cli import display
from seamline.detect.result import Result
from seamline.errors import SeamlineError
from seamline.profiles.manifest import Manifest
from seamline.readers.contents import Contents

_COLUMNS = (
    *("file", "verdict", "reason", "probability", "onset_sentence", "onset_text"),
    *("machine_share", "source", "words", "model", "notes"),
    *("headline", "unchecked_share", "onset_page", "post", "edited"),
)

Row = dict[str, str]


@dataclass(frozen=True)
class Outcome:
    name: str
    contents: Contents
    result: Result | None = None
    error: SeamlineError | None = None

    @property
    def label(self) -> str:
        return f"{self.name}: {self.contents.post}" if self.contents.post else self.name

    @property
    def messages(self) -> list[str]:
        return [self.error.message] if self.error else [*self.contents.notes]

    def to_dict(self) -> dict[str, object]:
        fields: dict[str, object] = {} if self.name == "-" else {"file": self.name}
        if self.contents.post:
            fields["post"] = self.contents.post
        if self.error:
            fields["error"] = self.error.to_dict()
        if self.contents.extracted:
            fields |= {"text": self.contents.text, "notes": self.contents.notes}
        return {**fields, **(self.result or {})}


def row(outcome: Outcome) -> Row:
    cells: dict[str, object] = {
        "file": outcome.name,
        "post": outcome.contents.post,
        "verdict": "error",
    }
    notes = outcome.messages
    if result := outcome.result:
        cells |= {**result, "source": result["source"] and result["source"]["family"]}
        cells |= {"headline": display.headline(result), "edited": str(result["edited"]).lower()}
        if result["edited"]:
            notes.append(display.EDITED)
        if result["onset"] and result["source"]:
            sentence = result["sentences"][result["onset"]["sentence"]]
            words = outcome.contents.text[sentence["start"] : sentence["end"]].split()
            cells |= {
                "onset_sentence": display.sentence_number(result, result["onset"]["sentence"]),
                "onset_page": sentence["page"],
                "onset_text": " ".join(words),
            }
        if display.scope(result):
            notes.append(display.skipped_kinds(result))
        notes += _findings(result)
    cells["notes"] = " ".join(notes)
    return {
        name: "" if cells.get(name) is None else display.harmless(str(cells[name]))
        for name in _COLUMNS
    }


def _findings(result: Result) -> list[str]:
    tampering = result["tampering"]
    found = {
        "look-alike or invisible characters": tampering
        and (tampering["lookalikes"] or tampering["invisibles"]),
        "hidden text": tampering and tampering["hidden_words"],
        "citation tokens from a chat": result["citation_tokens"],
    }
    return [f"It has {what}." for what, count in found.items() if count]


def show(outcomes: list[Outcome], manifest: Manifest) -> None:
    verdicts = {"human": "no sign", "mixed": "likely mixed", "machine": "likely machine"}
    headings = ("File", "Verdict", "Chance", "Onset", "Source", "Notes")
    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None)
    for outcome in outcomes:
        cells, scope = row(outcome), display.scope(outcome.result) if outcome.result else ""
        table.add_row(
            Text(display.harmless(outcome.label)),
            verdicts.get(cells["verdict"], cells["verdict"]) + scope,
            cells["probability"] and display.percent(float(cells["probability"])),
            cells["onset_sentence"] + (cells["onset_page"] and f", page {cells['onset_page']}"),
            display.family_name(cells["source"]),
            Text(f"{cells['reason'].replace('_', ' ')} {cells['notes']}".strip()),
            style="yellow" if cells["onset_sentence"] else None,
        )
    # A pipe has no width of its own, and a folded name could not be searched for.
    console = Console(highlight=False, width=None if sys.stdout.isatty() else 1000)
    console.print(table)
    console.print(Text(f"\nModel: {manifest.name}. {display.caution(manifest.false_alarms.rate)}"))


def write_csv(outcomes: list[Outcome], destination: str) -> None:
    table, rows = io.StringIO(), map(row, outcomes)
    # Quoted throughout, so that a spreadsheet that splits at semicolons still sees one cell.
    writer = csv.writer(table, quoting=csv.QUOTE_ALL)
    writer.writerows([_COLUMNS, *([_inert(cell) for cell in cells.values()] for cells in rows)])
    if destination == "-":
        sys.stdout.buffer.write(table.getvalue().encode())
    else:
        # Excel takes a file without the mark for the system's legacy encoding.
        Path(destination).write_bytes(table.getvalue().encode("utf-8-sig"))


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that opens with one of these signs as a formula."""
    signs = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
    return f"'{cell}" if cell.lstrip().startswith(signs) or cell[:1].isspace() else cell
