"""Reads a corpus split into clean sentences with their authorship."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from seamline.arrays import Ints
from seamline.errors import SeamlineError
from seamline.progress import track
from seamline.storage import write_text
from seamline.text.document import count_words, prepare
from seamline.training import roft

DETAILS = ("family", "group", "source", "domain", "generator")
_FIELDS = {"text": str, "machine_spans": list, "family": str, "group": str, "source": str}
# In these the machine side holds a person's words, so its label cannot be trusted.
_DOUBTFUL = {"polish", "prefix_echo", "near_copy"}


@dataclass(frozen=True)
class Text:
    sentences: list[str]
    machine: list[bool]
    family: str
    group: str
    source: str
    domain: str = ""
    generator: str = ""

    def cut(self, start: int, end: int) -> "Text":
        return replace(self, sentences=self.sentences[start:end], machine=self.machine[start:end])

    def then(self, other: "Text") -> "Text":
        family = self.family if any(self.machine) else other.family
        sentences, machine = self.sentences + other.sentences, self.machine + other.machine
        return Text(sentences, machine, family, self.group, self.source)

    @property
    def onset(self) -> int:
        """The first machine sentence, or the number of sentences if there is none."""
        return [*self.machine, True].index(True)

    @property
    def words(self) -> Ints:
        """Of each sentence."""
        return np.array([count_words(sentence) for sentence in self.sentences])

    def source_fold(self, folds: int) -> int:
        """A stable share of the corpus that holds whole sources."""
        return zlib.crc32(self.source.encode()) % folds

    def fold(self, folds: int) -> int:
        """A stable share of the corpus, by group, so that related texts stay together."""
        return zlib.crc32(self.group.encode()) % folds


def is_csv(corpus: Path) -> bool:
    return corpus.suffix.lower() == ".csv"


def split_file(corpus: Path, split: str) -> Path:
    """`corpus` is a folder with a file for each split, or one of RoFT's CSVs with them all."""
    if not corpus.exists():
        raise SeamlineError("bad_file", f"There is no {corpus}. Name the data with --corpus.")
    if is_csv(corpus):
        return corpus
    for path in (corpus / f"{split}.jsonl.gz", corpus / f"{split}.jsonl"):
        if path.is_file():
            return path
    raise SeamlineError("bad_file", f"{corpus} has no {split}.jsonl.gz or {split}.jsonl.")


def read(path: Path, split: str, cache: Path) -> list[Text]:
    if is_csv(path):
        return texts_of(roft.records(path, split), path.name, cache)
    records = json_lines(path, require_record)
    sure = (r for r in records if not _DOUBTFUL & {r.get("task"), *r.get("flags", ())})
    return texts_of(sure, path.name, cache)


def texts_of(records: Iterable[dict[str, Any]], name: str, cache: Path) -> list[Text]:
    if not cache.exists():
        texts = [_text(record) for record in track(list(records), f"Reading {name}")]
        write_text(cache, json.dumps([vars(text) for text in texts if text.sentences]))
    return [Text(**fields) for fields in json.loads(cache.read_bytes())]


def json_lines(path: Path, require: Callable[[Any], None]) -> Iterator[dict[str, Any]]:
    """`require` raises ValueError or TypeError for a bad record."""
    number = 0
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
            for number, line in enumerate(lines, 1):  # noqa: B007
                if line.strip():
                    require(record := json.loads(line))
                    yield record
    except (ValueError, TypeError) as error:
        raise SeamlineError("bad_file", f"{path}, line {number}: {error}") from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise SeamlineError("bad_file", f"{path} is damaged after line {number}.") from error


def require_fields(record: Any, fields: Mapping[str, type]) -> None:
    for name, kind in fields.items():
        if not isinstance(record, dict) or not isinstance(record.get(name), kind):
            raise ValueError(f'"{name}" is missing or is not a {kind.__name__}')


def require_record(record: Any) -> None:
    require_fields(record, _FIELDS)
    if not all(0 <= start <= end for start, end in record["machine_spans"]):
        raise ValueError("a machine span ends before it starts")


def _text(record: dict[str, Any]) -> Text:
    prose = prepare(record["text"]).prose
    # Many texts were cut in mid-sentence, and one side more often than the other.
    if len(prose) > 2 and prose[-1].text[-1] not in ".!?\"')":
        prose.pop()
    machine = [
        sum(max(0, min(end, p.end) - max(start, p.start)) for start, end in record["machine_spans"])
        > (p.end - p.start) / 2
        for p in prose
    ]
    sentences = [passage.text for passage in prose]
    return Text(sentences, machine, *(str(record.get(name, "")) for name in DETAILS))
