"""Reads labelled documents. docs/evaluation.md describes the format."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seamline.errors import SeamlineError
from seamline.families import FAMILIES
from seamline.training import json_lines

LABELS = ("human", "mixed", "machine", "lightly_edited", "heavily_edited")


@dataclass(frozen=True)
class Labelled:
    line: int
    text: str
    label: str
    machine_spans: list[tuple[int, int]]
    family: str | None
    """Of the model that wrote it, if that is known."""
    source: str | None
    opens_with_machine: bool
    """Whether only a title comes before the machine passage."""


def read(path: Path) -> list[Labelled]:
    documents = [
        Labelled(
            line,
            record["text"],
            _label(record),
            [(start, end) for start, end in record.get("machine_spans", [])],
            record["family"] if record.get("family") in FAMILIES else None,
            record.get("source"),
            record.get("place") == "opening",
        )
        for line, record in json_lines.numbered(path, _require)
    ]
    if not documents:
        raise SeamlineError("bad_file", f"{path} holds no documents.")
    return documents


def _label(record: json_lines.Record) -> str:
    if "label" in record:
        return str(record["label"])
    if "machine_spans" not in record:
        raise ValueError('it has neither "label" nor "machine_spans"')
    if not (spans := record["machine_spans"]):
        return "human"
    rest = list(record["text"])
    for start, end in spans:
        rest[start:end] = " " * (end - start)
    return "mixed" if any(character.isalnum() for character in rest) else "machine"


def _require(record: Any) -> None:
    json_lines.require_fields(record, {"text": str})
    spans, length = record.get("machine_spans", []), len(record["text"])
    if not isinstance(spans, list) or not all(_is_span(span, length) for span in spans):
        raise ValueError(f'"machine_spans" must list [start, end] pairs within 0 and {length}')
    if (label := _label(record)) not in LABELS:
        raise ValueError(f'"label" is {label!r}, and must be one of {", ".join(LABELS)}')
    if label == "mixed" and not spans:
        raise ValueError('a mixed document needs "machine_spans"')
    if label == "human" and spans:
        raise ValueError('a human document cannot have "machine_spans"')
    if record.get("family") not in (None, "human", "unknown", *FAMILIES):
        raise ValueError(f'"family" must be one of {", ".join(FAMILIES)}')
    if not isinstance(record.get("source", ""), str):
        raise ValueError('"source" is not a string')


def _is_span(span: Any, length: int) -> bool:
    pair = isinstance(span, list) and [*map(type, span)] == [int, int]
    return pair and 0 <= span[0] < span[1] <= length
