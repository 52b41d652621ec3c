"""The DART paper's setting: a person and four models go on from the same opening."""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from seamline import states
from seamline.errors import SeamlineError
from seamline.limits import MAX_DEEP_WORDS, MIN_DEEP_WORDS
from seamline.training import corpus, json_lines
from seamline.training.corpus import Text

HUMAN = "human"
ORIGINS = {
    "human": HUMAN,
    "gpt-3.5-turbo": "GPT-3.5",
    "gpt-4o-2024-11-20": "GPT-4o",
    "Llama-3.3-70B-Instruct": "Llama 3 70B",
    "gemini-1.5-flash-latest": "Gemini 1.5 Flash",
}
_DOMAINS = ("xsum", "writingprompts", "pubmed")
_SOURCES = ("evobench", "fastdetect")
# The longest text of a group has at most this many times the words of its shortest.
_SPREAD = 1.6


def draw(data: Path, split: str, count: int, work: Path) -> list[Text]:
    """Whole groups, a domain after another. `generator` holds the origin's name."""
    path = corpus.split_file(data, split)
    # A text that echoes its prompt is flagged as doubtful, but here the echo is cut off.
    records = (
        {**record, "flags": []}
        for record in json_lines.read(path, corpus.require_record)
        if record["source"] in _SOURCES
        and record.get("domain") in _DOMAINS
        and record.get("generator") in ORIGINS
    )
    groups = defaultdict[str, dict[str, Text]](dict)
    for text in corpus.texts_of(records, path.name, work):
        groups[text.group][text.generator] = replace(text, generator=ORIGINS[text.generator])
    whole = [matched([*group.values()]) for group in groups.values() if len(group) == len(ORIGINS)]
    random.Random(0).shuffle(whole)
    domains = [[group for group in whole if group and group[0].domain == d] for d in _DOMAINS]
    mixed = [group for turn in zip_longest(*domains) for group in turn if group]
    if not mixed:
        raise SeamlineError(
            "bad_file",
            f"{path} has no group with a text by each of {', '.join(ORIGINS)}, of like length, "
            f"from {' or '.join(_SOURCES)} in {', '.join(_DOMAINS)}.",
        )
    return [text for group in mixed[: -(-count // len(ORIGINS))] for text in group]


def matched(group: list[Text]) -> list[Text]:
    """Cut each text's own sentences to about the same length. Empty if that is impossible."""
    uses = Counter(sentence for text in group for sentence in set(text.sentences))
    own = [_own(text, uses) for text in group]
    if not all(text.sentences for text in own):
        return []
    target, cut = min(MAX_DEEP_WORDS, *(text.words.sum() for text in own)), []
    for text in own:
        cut.append(text.cut(0, int(np.abs(text.words.cumsum() - target).argmin()) + 1))
    words = [text.words.sum() for text in cut]
    return cut if min(words) >= MIN_DEEP_WORDS and max(words) <= _SPREAD * min(words) else []


def _own(text: Text, uses: Counter[str]) -> Text:
    """Without the shared opening, and without a last sentence that was cut off."""
    machine = text.generator != HUMAN
    sentences = [
        sentence.removeprefix("Answer: ")
        for sentence, label in zip(text.sentences, text.machine, strict=True)
        if label == machine and uses[sentence] == 1 and sentence[-1] in ".!?\"')"
    ]
    return replace(
        text,
        sentences=sentences,
        states=[states.MACHINE if machine else states.HUMAN] * len(sentences),
    )
