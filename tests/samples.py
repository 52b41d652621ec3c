"""Texts for the tests. The human prose comes with Python; the rest was written by a model."""

import gzip
import heapq
import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
CORPUS = ROOT.parent / "shared" / "corpus"

# François Pinard's essay on heaps, less its diagram and its note.
_ESSAY = [
    " ".join(paragraph.split())
    for paragraph in heapq.__about__.split("\n\n")
    if re.match(r"[A-Z]", paragraph) and paragraph.rstrip().endswith((".", "!"))
]
HUMAN_PARAGRAPHS = [p for p in _ESSAY if len(p.split()) > 50 and not re.search(r"[\[*`]", p)]
HUMAN = next(p for p in HUMAN_PARAGRAPHS if p.startswith("Moreover"))

MACHINE_SENTENCES = [
    "In today's rapidly evolving digital landscape, efficient data structures play a pivotal role "
    "in driving innovation and unlocking new possibilities.",
    "By leveraging these powerful tools, developers can streamline their workflows, enhance "
    "performance, and deliver seamless user experiences.",
    "Furthermore, a comprehensive understanding of these concepts fosters a culture of continuous "
    "improvement, empowering teams to navigate complex challenges with confidence.",
    "Ultimately, embracing these principles not only underscores the importance of thoughtful "
    "design but also paves the way for a more resilient and sustainable future.",
]
MACHINE = " ".join(MACHINE_SENTENCES)
MIXED = f"{HUMAN} {MACHINE}"

GERMAN = (
    "Der Zug kam heute wieder viel zu spät, und niemand wusste warum. Wir standen eine Stunde "
    "lang frierend auf dem Bahnsteig. Schließlich gingen wir zu Fuß nach Hause und kochten Suppe."
)


def long_text(words):
    """Numbered, so that no two windows are alike and none is answered from memory."""
    copies = words // len(MIXED.split()) + 1
    return "\n\n".join(MIXED.replace(" the ", f" the {n} ") for n in range(copies))


def corpus_records(split):
    if not CORPUS.is_dir():
        pytest.skip(f"needs the corpus in {CORPUS}")
    with gzip.open(CORPUS / f"{split}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def onset_text(text, result):
    sentence = result["sentences"][result["onset"]["sentence"]]
    return text[sentence["start"] : sentence["end"]]
