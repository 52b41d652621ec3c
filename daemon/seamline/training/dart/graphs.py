"""Reads sentences with their AMR graphs, and holds some of the gold ones out."""

import gzip
import re
import zlib
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import penman
from amrlib.models.parse_xfm.penman_serializer import PenmanSerializer

from seamline.errors import SeamlineError
from seamline.features.sema import Graph

# BAMBOO's graphs are a parser's, and come in pairs of near-duplicates.
_SILVER = ("bamboo", "silver")
_WIKI = re.compile(r'\s+:wiki\s+("[^"]*"|[^\s)]+)')


@dataclass(frozen=True)
class Entry:
    sentence: str
    notation: str
    """Without links to Wikipedia, which no parser can know."""
    collection: str

    @property
    def gold(self) -> bool:
        return not self.collection.startswith(_SILVER)

    @property
    def key(self) -> str:
        return re.sub(r"\W", "", self.sentence.lower())

    @property
    def part(self) -> str:
        """Of the gold graphs, a tenth are for the test and a twentieth for validation."""
        share = zlib.crc32(self.key.encode()) % 20 if self.gold else -1
        return {0: "test", 1: "test", 2: "validation"}.get(share, "train")

    def target(self) -> str:
        """The training target. Unlike amrlib's, a repeated concept's first node has no number."""
        return re.sub(r"_0(?= )", "", PenmanSerializer(self.notation).get_graph_string())


def read(folder: Path) -> dict[str, list[Entry]]:
    """By part. A sentence is there once, with a gold graph if it has one."""
    paths = sorted([*folder.glob("*.txt"), *folder.glob("*.txt.gz")])
    if not paths:
        raise SeamlineError("bad_file", f"{folder} has no .txt or .txt.gz file of AMR graphs.")
    entries = sorted((entry for path in paths for entry in _file(path)), key=lambda e: e.gold)
    distinct = {entry.key: entry for entry in entries}.values()
    return {p: [e for e in distinct if e.part == p] for p in ("train", "validation", "test")}


def _file(path: Path) -> list[Entry]:
    entries, line = [], 1
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for _, lines in groupby(data.decode("utf-8-sig").split("\n"), lambda row: not row.strip()):
            block = "".join(f"{row}\n" for row in lines)
            if notation := _WIKI.sub("", re.sub(r"(?m)^\s*#.*", "", block)).strip():
                Graph.read(notation)
                if not (sentence := penman.parse(block).metadata.get("snt", "").strip()):
                    raise ValueError("it has no `# ::snt` line")
                entries.append(Entry(sentence, notation, path.name.partition(".")[0]))
            line += block.count("\n")
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise SeamlineError("bad_file", f"{path}, the graph at line {line}: {error}") from error
    return entries
