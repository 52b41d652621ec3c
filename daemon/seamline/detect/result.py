"""The result of a check: plain dictionaries, the same in Python as in JSON.

Offsets are code points into the text as submitted, `[start, end)`.
"""

from typing import Literal

from typing_extensions import TypedDict

from seamline.text import Skip

Verdict = Literal["human", "mixed", "machine", "inconclusive"]
Reason = Literal["too_short", "not_english", "no_prose", "weak_evidence"]


class Span(TypedDict):
    start: int
    end: int


class Sentence(Span):
    machine: float | None
    skipped: Skip | None
    surprisal: float | None
    dimension: float | None


class Onset(TypedDict):
    """`sentence`, `earliest` and `latest` index the result's `sentences`."""

    sentence: int
    start: int
    probability: float
    earliest: int
    latest: int


class Candidate(TypedDict):
    family: str
    probability: float


class Source(TypedDict):
    family: str | None
    candidates: list[Candidate]


class Tampering(TypedDict):
    lookalikes: int
    invisibles: int


class Result(TypedDict):
    verdict: Verdict
    reason: Reason | None
    probability: float | None
    onset: Onset | None
    source: Source | None
    spans: list[Span]
    machine_share: float | None
    sentences: list[Sentence]
    words: int
    tampering: Tampering | None
    model: str
    model_version: str
    stands_in_for: str | None
    false_alarm_rate: float
