"""Shortens length-matched texts until their origins differ in length as the paper's do."""

from itertools import accumulate

from seamline.research.dart.features import word_overlap
from seamline.text.document import count_words
from seamline.training.dart.measuring import Parsed, Sentences
from seamline.training.dart.texts import ORIGINS

TOKENS = {
    "pubmed": (41.8, 78.2, 192.6, 212.7, 268.9),
    "xsum": (428.9, 136.5, 282.4, 121.6, 101.5),
    "writingprompts": (641.0, 176.7, 413.5, 213.0, 146.0),
}
"""The mean length of each of `ORIGINS`, from the paper's Table 3."""


def cut(text: Parsed, domain: str, origin: str) -> Parsed:
    """The longest origin keeps everything. Each rephrasing is cut where it matches best."""
    tokens = dict(zip(ORIGINS.values(), TOKENS[domain], strict=True))
    own = _opening(text[0], tokens[origin] / max(tokens.values()))

    def likeness(opening: Sentences) -> float:
        precision, recall = word_overlap([s for s, _ in own], [s for s, _ in opening])
        return precision * recall

    openings = ([version[: end + 1] for end in range(len(version))] for version in text[1:])
    return [own, *(max(choices, key=likeness) for choices in openings)]


def with_equal_rephrasings(text: Parsed, domain: str, origin: str) -> Parsed:
    """As if the prompt had asked for one number of words: that of the shortest origin."""
    share = min(TOKENS[domain]) / max(TOKENS[domain])
    return [cut(text, domain, origin)[0], *(_opening(version, share) for version in text[1:])]


def _opening(sentences: Sentences, share: float) -> Sentences:
    ends = [*accumulate(count_words(sentence) for sentence, _ in sentences)]
    return sentences[: 1 + min(range(len(ends)), key=lambda i: abs(ends[i] - share * ends[-1]))]
