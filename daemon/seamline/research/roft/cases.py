"""Texts in RoFT's shape: ten sentences, of which a person wrote at least the first."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from seamline.errors import SeamlineError
from seamline.states import HUMAN, MACHINE
from seamline.text.characters import fold
from seamline.text.cleaning import clean
from seamline.text.mapped import Mapped
from seamline.training import corpus, json_lines
from seamline.training.corpus import Text
from seamline.training.roft import SENTENCES

NONE = SENTENCES
"""The onset of a wholly human text."""


@dataclass(frozen=True)
class Case:
    text: Text
    """Its clean sentences, which the paper's methods read."""
    written: str
    """As a user would submit it, which is how a profile gets it."""
    starts: list[int]

    @classmethod
    def of(cls, text: Text) -> "Case":
        starts = [0, *accumulate(len(sentence) + 1 for sentence in text.sentences[:-1])]
        return cls(text, " ".join(text.sentences), starts)


def draw(texts: Sequence[Text], count: int, seed: int) -> list[Case]:
    """Sample each onset equally often, and reuse a text only when there are too few."""
    rng, onsets = random.Random(seed), range(1, NONE + 1)
    pools = {
        onset: [(i, crop) for i, text in enumerate(texts) if (crop := _crop(text, onset, rng))]
        for onset in onsets
    }
    used: Counter[int] = Counter()
    drawn: dict[str, Text] = {}
    # The onset with the fewest texts to choose from chooses first.
    for onset in sorted(onsets, key=lambda onset: len(pools[onset])):
        rng.shuffle(pools[onset])
        wanted = len(drawn) + count // NONE + (onset <= count % NONE)
        for i, crop in sorted(pools[onset], key=lambda pair: used[pair[0]]):
            if len(drawn) < wanted:
                used[i] += 1
                drawn[" ".join(crop.sentences)] = crop
    return [Case.of(text) for text in rng.sample(list(drawn.values()), len(drawn))]


def _crop(text: Text, onset: int, rng: random.Random) -> Text | None:
    if onset == NONE:
        start = rng.randint(0, max(len(text.sentences) - SENTENCES, 0))
    else:
        start = text.onset - onset
    if start < 0 or (onset == NONE and text.state != HUMAN):
        return None
    crop = text.cut(start, start + SENTENCES)
    return crop if crop.states == _labels(onset) else None


def _labels(onset: int) -> list[int]:
    return [MACHINE if i >= onset else HUMAN for i in range(SENTENCES)]


def read(path: Path) -> list[Case]:
    """From lines of `text`, `sentence_starts` and `onset_sentence`, as in the boundary set."""
    return of_records(json_lines.read(path, _require_shape))


def _require_shape(record: dict[str, Any]) -> None:
    json_lines.require_fields(record, {"text": str, "sentence_starts": list})
    bounds = [*record["sentence_starts"], len(record["text"])]
    whole = all(type(bound) is int and bound >= 0 for bound in bounds)
    if not whole or len(bounds) != SENTENCES + 1 or bounds != sorted(set(bounds)):
        raise ValueError('"sentence_starts" is not ten rising offsets into the text')
    if record.get("onset_sentence", 0) not in (None, *range(1, SENTENCES)):
        raise ValueError('"onset_sentence" is neither null nor from 1 to 9')


def of_records(records: Iterable[dict[str, Any]]) -> list[Case]:
    found = []
    for number, record in enumerate(records):
        written, starts = record["text"], record["sentence_starts"]
        parts = [written[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)]
        # A sentence that cleaning would empty, such as a lone citation mark, must still count.
        sentences = [clean(fold(Mapped.of(part))[0]).text.strip() or "." for part in parts]
        text = Text(
            sentences, _labels(record["onset_sentence"] or NONE), "unknown", f"{number}", ""
        )
        known = {name: str(record[name]) for name in corpus.DETAILS if name in record}
        found.append(Case(replace(text, **known), written, starts))  # type: ignore[arg-type]
    if not found:
        raise SeamlineError("bad_file", "There are no texts to score.")
    return found
