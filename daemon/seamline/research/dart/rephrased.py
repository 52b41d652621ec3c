"""Compares sets of features by cross-validation, on a file of texts with their rephrasings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from seamline.dart import gaps
from seamline.dart.classifier import KINDS, Rows
from seamline.dart.parser import Parser
from seamline.dart.rephrasing import Rephraser
from seamline.errors import SeamlineError
from seamline.research.dart import features, lengths, scores
from seamline.text.document import count_words, prepare
from seamline.training import json_lines
from seamline.training.dart import measuring
from seamline.training.dart.measuring import Parsed, Versions
from seamline.training.dart.texts import ORIGINS


@dataclass(frozen=True)
class Entry:
    origin: str
    group: str
    domain: str
    versions: Versions


def read(path: Path) -> list[Entry]:
    return [
        Entry(
            record["origin"],
            record["group"],
            str(record.get("domain", "")),
            [[p.text for p in prepare(t).prose] for t in (record["text"], *record["rephrasings"])],
        )
        for record in json_lines.read(path, _require)
    ]


def _require(record: Any) -> None:
    json_lines.require_fields(
        record, {"text": str, "origin": str, "group": str, "rephrasings": list}
    )
    if record["origin"] not in ORIGINS.values():
        raise ValueError(f'"origin" must be one of {", ".join(ORIGINS.values())}')
    if [*map(type, record["rephrasings"])] != [str, str]:
        raise ValueError('"rephrasings" must hold two texts')


def again(entries: Sequence[Entry], rephraser: Rephraser, work: Path) -> list[Entry]:
    """With another rephraser's rephrasings, or none where it failed."""
    found = measuring.rephrased(rephraser, [entry.versions[0] for entry in entries], work)
    return [replace(e, versions=versions or []) for e, versions in zip(entries, found, strict=True)]


def run(entries: Sequence[Entry], parser: Parser, work: Path) -> dict[str, object]:
    parsed = measuring.parsed(parser, [entry.versions for entry in entries], work)
    kept = [entry for entry, text in zip(entries, parsed, strict=True) if text]
    texts, origins = [text for text in parsed if text], [entry.origin for entry in kept]
    splits = [*scores.folds([entry.group for entry in kept])]
    if any({origins[row] for row in train} != {*ORIGINS.values()} for train, _ in splits):
        raise SeamlineError("bad_file", "Too few groups have a usable text of every origin.")
    trials = _feature_sets(texts)
    if all(entry.domain in lengths.TOKENS for entry in kept):
        cases = [(text, e.domain, e.origin) for text, e in zip(texts, kept, strict=True)]
        cut = [lengths.cut(*case) for case in cases]
        equal = [lengths.with_equal_rephrasings(*case) for case in cases]
        trials["Cut to the paper's lengths: length alone"] = _length(cut)
        trials["Cut to the paper's lengths: the four features"] = _gaps(cut)
        trials["The same, with all rephrasings equally long"] = _gaps(equal)
    return {
        "parser": parser.name,
        "texts": len(kept),
        "unscored": len(entries) - len(kept),
        "f1": {
            f"{name}, {kind}": scores.of_classifier(kind, rows, origins, splits)
            for name, rows in trials.items()
            for kind in KINDS
        },
    }


def _feature_sets(texts: Sequence[Parsed]) -> dict[str, Rows]:
    graphs = [[[graph for _, graph in version] for version in text] for text in texts]
    words = [[[sentence for sentence, _ in version] for version in text] for text in texts]
    own = [features.structure(text[0]) for text in graphs]
    return {
        "Length alone": _length(texts),
        "Word overlap": _of_both(features.word_overlap, words),
        "The paper's four features": _gaps(texts),
        "SEMA by sentence": _of_both(features.by_sentence, graphs),
        "Overlap by role and kind of concept": _of_both(features.by_role, graphs),
        "The text's own graphs": own,
        "Its own graphs and the four features": [
            [*first, *second] for first, second in zip(own, _gaps(texts), strict=True)
        ],
    }


def _of_both(compare: Callable[[Any, Any], Sequence[float]], texts: Sequence[Any]) -> Rows:
    return [[*compare(text, once), *compare(text, twice)] for text, once, twice in texts]


def _gaps(texts: Sequence[Parsed]) -> Rows:
    return [gaps.of_graphs(*([graph for _, graph in version] for version in t)) for t in texts]


def _length(texts: Sequence[Parsed]) -> Rows:
    return [[sum(count_words(sentence) for sentence, _ in text[0])] for text in texts]
