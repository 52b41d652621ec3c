"""The first stage: reads a corpus split into clean sentences with their authorship."""

import inspect
import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

import seamline.text
from seamline.arrays import Ints
from seamline.errors import SeamlineError
from seamline.features import capitals
from seamline.states import EDITED, HUMAN, MACHINE
from seamline.text.document import count_words, prepare
from seamline.training import cache, json_lines, roft
from seamline.training.json_lines import Record

DETAILS = ("family", "group", "source", "domain", "generator")
_FIELDS = {"text": str, "machine_spans": list, "family": str, "group": str, "source": str}
# In these the machine side holds a person's words, so its label cannot be trusted.
_DOUBTFUL = {"prefix_echo", "near_copy"}
# Thresholds on the share of a model's version that is the original's words, in order.
_GRAMMAR_FIX, _REWORDED, _REWRITTEN = 0.88, 0.8, 0.6
_VERSIONS = ("polish", "rewrite")


@dataclass(frozen=True)
class Text:
    sentences: list[str]
    states: list[int]
    family: str
    group: str
    source: str
    domain: str = ""
    generator: str = ""
    task: str = ""
    openers: frozenset[str] = frozenset()
    """The sentences that open a paragraph. Examples are joined there, and no model sees them."""

    def cut(self, start: int, end: int) -> "Text":
        return replace(self, sentences=self.sentences[start:end], states=self.states[start:end])

    def then(self, other: "Text") -> "Text":
        family = self.family if any(self.machine) else other.family
        sentences, states = self.sentences + other.sentences, self.states + other.states
        return replace(self, sentences=sentences, states=states, family=family)

    @property
    def machine(self) -> list[bool]:
        return [state == MACHINE for state in self.states]

    @property
    def state(self) -> int:
        """The whole text's state, which is machine if any sentence is."""
        return max(self.states)

    @property
    def onset(self) -> int:
        """The first machine sentence, or the number of sentences if there is none."""
        return [*self.states, MACHINE].index(MACHINE)

    @cached_property
    def words(self) -> Ints:
        """The number of words in each sentence."""
        return np.array([count_words(sentence) for sentence in self.sentences], int)

    def fold(self, folds: int) -> int:
        """Its fold, by a hash of its group, so that related texts stay together."""
        return zlib.crc32(self.group.encode()) % folds


def digest(texts: Iterable[Text]) -> str:
    """A hash of the texts, for the cache key of a result that is fitted on them."""
    return cache.digest([(t.sentences, t.states, t.family, t.source, t.group) for t in texts])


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


def read(path: Path, split: str, work: Path) -> list[Text]:
    records = roft.records(path, split) if is_csv(path) else json_lines.read(path, require_record)
    return texts_of(records, path.name, work)


def texts_of(records: Iterable[Record], name: str, work: Path) -> list[Text]:
    """Records whose authorship is in doubt are left out."""
    sure = [record for record in records if not _DOUBTFUL & {*record.get("flags", ())}]
    store = cache.place(work, "sentences.sqlite", seamline.text)
    split = cache.each(_sentences, sure, lambda record: record["text"], store, f"Reading {name}")
    originals = defaultdict(list)
    for record in sure:
        if not record["machine_spans"]:
            originals[record["group"]].append(record["text"])
    versions = [r["text"] for r in sure if r.get("task") in _VERSIONS and originals[r["group"]]]
    groups = {record["text"]: record["group"] for record in sure}
    pairs = [(original, text) for text in versions for original in originals[groups[text]]]
    store = cache.place(work, "kept.sqlite", inspect.getsource(share_kept))
    shares = cache.each(lambda p: b"%f" % share_kept(*p), pairs, repr, store, "Comparing versions")
    kept: dict[str, float] = {}
    for (_, text), share in zip(pairs, shares, strict=True):
        kept[text] = max(kept.get(text, 0), float(share))
    texts = [
        _text(record, json.loads(sentences), state)
        for record, sentences in zip(sure, split, strict=True)
        if (state := _state(record.get("task"), kept.get(record["text"]))) is not None
    ]
    return [text for text in texts if text.sentences]


def require_record(record: Any) -> None:
    json_lines.require_fields(record, _FIELDS)
    if not all(0 <= start <= end for start, end in record["machine_spans"]):
        raise ValueError("a machine span ends before it starts")


def _sentences(record: Record) -> bytes:
    return json.dumps([(p.start, p.end, p.text) for p in prepare(record["text"]).prose]).encode()


def _state(task: str | None, kept: float | None) -> int | None:
    """The state of a record's machine spans, or None if it lies between two states."""
    if task not in _VERSIONS:
        return MACHINE
    if kept is None:
        return MACHINE if task == "rewrite" else None
    if kept > _REWORDED:
        return HUMAN if kept >= _GRAMMAR_FIX else None
    return EDITED if task == "polish" or kept >= _REWRITTEN else MACHINE


def share_kept(original: str, version: str) -> float:
    before, after = (re.findall(r"\w+", text.lower()) for text in (original, version))
    matches = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return sum(match.size for match in matches) / max(len(after), 1)


def _text(record: Record, prose: list[tuple[int, int, str]], state: int) -> Text:
    # Many texts were cut in mid-sentence, and one side more often than the other.
    if len(prose) > 2 and prose[-1][2][-1] not in ".!?\"')":
        prose.pop()
    spans = record["machine_spans"]
    covered = [
        sum(max(0, min(last, end) - max(first, start)) for first, last in spans) / (end - start)
        for start, end, _ in prose
    ]
    sentences = [capitals.lowered(sentence) for _, _, sentence in prose]
    gaps = (record["text"][before[1] : after[0]] for before, after in pairwise(prose))
    text = Text(
        sentences,
        [state if share > 0.5 else HUMAN for share in covered],
        **{name: str(record.get(name, "")) for name in (*DETAILS, "task")},
        openers=frozenset(s for s, gap in zip(sentences[1:], gaps, strict=True) if "\n" in gap),
    )
    # A disguise says little of its family, and all that were commissioned are by one model.
    asked = {flag for flag in record.get("flags", ()) if flag.startswith("asked_")}
    disguised = text.task == "humanized" or asked - {"asked_plain"}
    return replace(text, family="unknown") if disguised else text
