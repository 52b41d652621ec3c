"""The result of a check: plain dictionaries, the same in Python as in JSON.

Offsets are code points into the text as submitted, `[start, end)`.
"""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from seamline.text import Skip

Verdict = Literal["human", "mixed", "machine", "inconclusive"]
Reason = Literal["too_short", "not_english", "no_prose", "weak_evidence"]
Fault = Literal["refusal", "empty", "copy"]
"""Of a rephraser's reply."""
DeepStage = Literal["rephrasing", "rephrasing_again", "parsing"]


class Span(TypedDict):
    start: int
    end: int


class Sentence(Span):
    machine: float | None
    skipped: Skip | None
    page: int | None
    """Where it begins, from 1, if the format has pages."""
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
    hidden_words: int


class Sample(Span):
    words: int
    of_words: int
    """In the machine spans, or in the whole text if there is none."""


class Node(TypedDict):
    concept: str
    role: str | None
    parent: int | None
    change: Literal["lost", "gained"] | None


class Meaning(TypedDict):
    sentence: str
    nodes: list[Node]


class Dart(TypedDict):
    """What a deep check adds."""

    sample: Sample | None
    rephraser: str
    rephrasings: list[str] | None
    precision: list[float] | None
    recall: list[float] | None
    meanings: list[Meaning]
    """Of the sample's sentences, against the first rephrasing."""
    origin: str | None
    accuracy: float | None
    reason: (
        Fault | Literal["too_short", "no_graph", "no_opinion", "no_classifier", "disagrees"] | None
    )
    """Why there is no origin."""


class Result(TypedDict):
    verdict: Verdict
    reason: Reason | None
    edited: bool
    """It reads as a person's text that a model reworded. The verdict then accuses no one."""
    probability: float | None
    onset: Onset | None
    source: Source | None
    spans: list[Span]
    machine_share: float | None
    sentences: list[Sentence]
    words: int
    unchecked_share: float
    """Of the submitted words."""
    tampering: Tampering | None
    citation_tokens: int
    """Left by a chat, and removed before the check."""
    model: str
    model_version: str
    stands_in_for: str | None
    false_alarm_rate: float
    miss_rate: float | None
    """The share of texts with machine writing that the profile did not flag, if it says."""
    dart: NotRequired[Dart]


class FileResult(Result):
    file: str
    text: str
    """As it was read from the file. The offsets count this."""
    notes: list[str]
