"""Reads the CSV files that the RoFT paper's authors published, as records of the corpus."""

import csv
import hashlib
import io
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sklearn.model_selection import train_test_split

from seamline.errors import SeamlineError
from seamline.readers.decoding import decode

SENTENCES = 10

_COLUMNS = ("prompt_body", "gen_body", "label", "dataset", "model")
_SEPARATOR = "_SEP_"
_MOST_NAMED = 10
# One group in this many of the published training part sets thresholds.
_CALIBRATION = 7
# By a part of the generator's name. The first that matches counts.
_FAMILIES = {
    "turbo": "openai",
    "chatgpt": "openai",
    "gpt-4": "openai",
    **dict.fromkeys(("gpt", "davinci", "ctrl", "tuned"), "legacy"),
}


def records(path: Path, split: str) -> list[dict[str, Any]]:
    """`test` is the published fifth. `train` and `calibration` share the rest by prompt."""
    rows = _rows(path)
    if sum(record is not None for _, record in rows) < 2:
        raise SeamlineError("bad_file", f"{path} has too few rows of ten sentences to split.")
    # The authors split first and drop short rows afterwards, so this gives the same test set.
    kept, test = train_test_split(rows, test_size=0.2, random_state=42)
    part = test if split == "test" else kept
    # `calibration` is always read along with `train`, which names the rows for both.
    if split != "calibration" and (short := sorted(line for line, record in part if not record)):
        logging.warning(
            f"Rows with fewer than ten sentences are left out of the {split} part of {path}, as "
            f"in the RoFT paper. They start on these lines: {', '.join(map(str, short))}."
        )
    whole = [record for _, record in part if record]
    if split == "test":
        return whole
    return [r for r in whole if (int(r["group"], 16) % _CALIBRATION > 0) == (split == "train")]


def _rows(path: Path) -> list[tuple[int, dict[str, Any] | None]]:
    """Each row's line, and its record or None if it is short."""
    found, faults = [], []
    for line, row in _numbered(path):
        try:
            found.append((line, _record(row)))
        except ValueError as error:
            faults.append(f"line {line}: {error}")
    if faults:
        more = f"; and {len(faults) - _MOST_NAMED} more" * (len(faults) > _MOST_NAMED)
        raise SeamlineError("bad_file", f"{path}, {'; '.join(faults[:_MOST_NAMED])}{more}.")
    return found


def _numbered(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row with the line that it starts on. A quoted cell may run over several."""
    text = decode(path.read_bytes())
    # A spreadsheet saves with semicolons where the comma is the decimal sign.
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    line = 1
    try:
        header = [name.strip() for name in next(reader, [])]
        if missing := [name for name in _COLUMNS if name not in header]:
            raise csv.Error(f"the header lacks {', '.join(missing)}")
        line = reader.line_num + 1
        for cells in reader:
            if any(cells):
                if len(cells) != len(header):
                    raise csv.Error(f"it has {len(cells)} cells, and the header {len(header)}")
                yield line, dict(zip(header, cells, strict=True))
            line = reader.line_num + 1
    except csv.Error as error:
        raise SeamlineError("bad_file", f"{path}, line {line}: {error}.") from error


def _record(row: dict[str, str]) -> dict[str, Any] | None:
    prompt, generated = (
        [" ".join(part.split()) for part in row[column].split(_SEPARATOR) if part.strip()]
        for column in _COLUMNS[:2]
    )
    sentences, onset = (prompt + generated)[:SENTENCES], min(len(prompt), SENTENCES)
    if len(sentences) < SENTENCES:
        return None
    if not prompt or row["label"].strip() not in (f"{onset - 1}", f"{onset - 1}.0"):
        raise ValueError(f"its label is {row['label']!r}, but the prompt has {onset} sentences")
    text, model = " ".join(sentences), row["model"].strip()
    starts = [sum(len(sentence) + 1 for sentence in sentences[:i]) for i in range(SENTENCES)]
    # RoFT's "baseline" goes on with another person's article. That is a boundary for the paper's
    # figures, but it must not be learnt as machine text.
    human = onset == SENTENCES or model == "baseline"
    family = next((f for part, f in _FAMILIES.items() if part in model.lower()), "unknown")
    return {
        "text": text,
        "sentence_starts": starts,
        "onset_sentence": None if onset == SENTENCES else onset,
        "machine_spans": [] if human else [[starts[onset], len(text)]],
        "family": "human" if human else family,
        "generator": "human" if onset == SENTENCES else model,
        "source": row["dataset"],
        "domain": row["dataset"],
        "group": hashlib.sha256(sentences[0].encode()).hexdigest()[:12],
    }
