"""Reads an export that has a text in each row: CSV as spreadsheets save it, or JSON."""

import csv
import io
import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from seamline import limits
from seamline.errors import SeamlineError
from seamline.readers.decoding import decode

SUFFIXES = (".csv", ".tsv", ".json", ".jsonl")
_DELIMITERS = ",;\t|"
# So many rows tell a file's delimiter and its header.
_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Row:
    cells: dict[str, object]
    fault: str | None = None


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[Row]

    def column(self, name: str) -> str:
        """The column with this name, in any letter case."""
        found = [column for column in self.columns if _same(column, name)]
        if name in found or len(found) == 1:
            return name if name in found else found[0]
        problem = "more than one column" if found else "no column"
        raise SeamlineError("bad_file", f"It has {problem} named “{name}”. {self._listing()}")

    def text_column(self) -> str:
        """The one column that holds prose, if that is plain to see."""
        words = {name: [0] for name in self.columns}
        for row in self.rows:
            for name, cell in row.cells.items():
                if isinstance(cell, str):
                    words[name].append(len(cell.split()))
        best, *others = sorted(self.columns, key=lambda name: -sum(words[name]))
        total = sum(words[best])
        rivals = any(
            max(words[name]) >= limits.MIN_WORDS or sum(words[name]) * 3 > total for name in others
        )
        if others and (rivals or total < 5 * len(self.rows)):
            message = f"It is not clear which column to check, so name one. {self._listing()}"
            raise SeamlineError("bad_file", message)
        return best

    def _listing(self) -> str:
        return f"Its columns are: {', '.join(self.columns)}."


def read(data: bytes, suffix: str, column: str | None = None) -> Table:
    """`column` helps to find the header under a title."""
    text = decode(data)
    is_json = suffix in (".json", ".jsonl") or (
        suffix not in SUFFIXES and text.lstrip()[:1] in ("[", "{")
    )
    table = _from_json(text, suffix == ".jsonl") if is_json else _from_csv(text, column)
    if not (table.rows and table.columns):
        raise SeamlineError("bad_file", "It has no rows to check.")
    return table


def _same(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()


def _require_size(rows: int, columns: int) -> None:
    if rows > limits.MAX_ROWS or columns > limits.MAX_COLUMNS:
        most = f"{limits.MAX_ROWS:,} rows or {limits.MAX_COLUMNS:,} columns"
        raise SeamlineError("too_long", f"It is over the limit of {most}. Check it in parts.")


def _from_json(text: str, by_line: bool) -> Table:
    decoder = json.JSONDecoder(parse_float=_finite, parse_constant=str)
    try:
        lines = filter(str.strip, text.split("\n"))
        found = [*map(decoder.decode, lines)] if by_line else decoder.decode(text)
    except (ValueError, RecursionError) as error:
        raise SeamlineError("bad_file", f"It is not valid JSON: {error}.") from error
    if isinstance(found, dict):
        arrays = [value for value in found.values() if isinstance(value, list)]
        found = arrays[0] if len(arrays) == 1 else None
    if not isinstance(found, list):
        raise SeamlineError(
            "bad_file", "It must hold one JSON array, with an object for each text."
        )
    _require_size(len(found), 0)
    rows = [Row(item if isinstance(item, dict) else {"text": item}) for item in found]
    columns = [*dict.fromkeys(name for row in rows for name in row.cells)]
    _require_size(0, len(columns))
    return Table(columns, rows)


def _finite(number: str) -> float | str:
    """Infinity could not be written out as JSON again."""
    return value if math.isfinite(value := float(number)) else number


def _from_csv(text: str, column: str | None) -> Table:
    csv.field_size_limit(limits.MAX_FILE_BYTES)
    delimiter = max(_DELIMITERS, key=lambda each: _fit(text, each, column))
    lines = []
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        for line in _filled(reader):
            lines.append(line)
            _require_size(len(lines) - 1, len(line))
    except csv.Error as error:
        message = f"A quotation mark is out of place or unclosed by line {reader.line_num}."
        raise SeamlineError("bad_file", message) from error
    if not lines:
        return Table([], [])
    at = _header_at(lines[:_SAMPLE_ROWS], column)
    header, body = lines[at], lines[at + 1 :]
    if any(len(name.split()) >= limits.MIN_WORDS for line in lines[: at + 1] for name in line):
        raise SeamlineError("bad_file", "It needs a first row that names its columns.")
    used = {i for line in lines[at:] for i, cell in enumerate(line[: len(header)]) if cell.strip()}
    names = dict(zip(sorted(used), _distinct(header[i] for i in sorted(used)), strict=True))
    return Table([*names.values()], [_row(line, names, len(header)) for line in body])


def _filled(lines: Iterable[list[str]]) -> Iterable[list[str]]:
    return (line for line in lines if any(map(str.strip, line)))


def _fit(text: str, delimiter: str, column: str | None) -> tuple[int, ...]:
    """How well a delimiter suits. Prose is full of commas, so counting them would mislead."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    if not (lines := [line for line, _ in zip(_filled(reader), range(_SAMPLE_ROWS), strict=False)]):
        return ()
    header, *body = lines[_header_at(lines, column) :]
    named = column is not None and any(_same(name, column) for name in header)
    even = sum(len(line) == len(header) for line in body) >= 0.6 * len(body) > 0
    # Any file is even when the wrong delimiter leaves it as one column.
    cut_up = not set(_DELIMITERS) & set("".join(header))
    return named, even and (cut_up or len(header) > 1), cut_up, len(header)


def _header_at(lines: Sequence[list[str]], column: str | None) -> int:
    """A title or a note above the header leaves most columns empty."""
    filled = [{i for i, cell in enumerate(line) if cell.strip()} for line in lines]
    counts = Counter(i for places in filled for i in places)
    # A column of row numbers often has no name.
    usual = {i for i, count in counts.items() if i and count * 2 >= len(lines)}
    whole = [at for at, places in enumerate(filled) if usual <= places]
    named = [at for at in whole if column and any(_same(name, column) for name in lines[at])]
    return (named or whole or [0])[0]


def _distinct(header: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {number}"
        names[f"{name} (column {number})" if name in names else name] = None
    return [*names]


def _row(line: list[str], names: dict[int, str], width: int) -> Row:
    cells: dict[str, object] = {name: line[i] if i < len(line) else "" for i, name in names.items()}
    if any(map(str.strip, line[width:])):
        return Row(
            cells, "It has more cells than the header, so its text may lack quotation marks."
        )
    return Row(cells)
