"""Rephrases a sample of the suspected text twice, and compares the three meanings."""

from collections.abc import Callable, Sequence

from seamline.backbones.hub import Watch
from seamline.dart import gaps, rephrasing, trees
from seamline.dart.choices import Choices
from seamline.dart.classifier import ORIGIN_FAMILIES, Classifier
from seamline.detect.result import Dart, DeepStage, Sample, Source, Span
from seamline.limits import MAX_DEEP_WORDS, MIN_DEEP_WORDS
from seamline.readers.contents import Contents
from seamline.text.document import Passage, count_words, prepare

_REPHRASINGS: tuple[DeepStage, ...] = ("rephrasing", "rephrasing_again")


class DeepCheck:
    def __init__(self, choices: Choices, downloaded: Watch | None = None) -> None:
        self._parser = choices.load_parser(downloaded)
        self._rephraser = choices.load_rephraser(downloaded)
        self._classifier = Classifier.of(self._rephraser.name, self._parser.name)
        self._default = choices == Choices()

    def check(
        self,
        text: str | Contents,
        spans: Sequence[Span] | None,
        watch: Callable[[DeepStage], None] = lambda _: None,
        quotations: bool = False,
        source: Source | None = None,
    ) -> Dart:
        """`spans` and `source` are the ordinary check's; `spans` is None if there was none.

        `watch` is called with each stage as it begins.
        """
        passages, about = sample(text, spans or [], quotations)
        found: Dart = {
            "sample": about,
            "rephraser": self._rephraser.name,
            "rephrasings": None,
            "precision": None,
            "recall": None,
            "meanings": [],
            "origin": None,
            "accuracy": None,
            "reason": None,
        }
        if not about or about["words"] < MIN_DEEP_WORDS:
            return found | {"reason": "too_short"}
        versions = [[passage.text for passage in passages]]
        for stage in _REPHRASINGS:
            watch(stage)
            ((_, reply),) = rephrasing.rephrase(self._rephraser, [" ".join(versions[-1])])
            if reply.fault:
                return found | {"reason": reply.fault}
            versions.append(reply.sentences)
        found["rephrasings"] = [" ".join(version) for version in versions[1:]]
        watch("parsing")
        graphs = self._parser.graphs(versions)
        if not (features := gaps.between(*graphs)):
            return found | {"reason": "no_graph"}
        pieces = [piece for sentence in versions[0] for piece in self._parser.pieces(sentence)]
        found["meanings"] = trees.compared(pieces, graphs[0], graphs[1])
        found["precision"], found["recall"] = features[:2], features[2:]
        if not (classifier := self._classifier):
            return found | {"reason": "no_opinion" if self._default else "no_classifier"}
        origin = classifier.origin(features)
        if spans is not None and contradicts(origin, spans, source):
            return found | {"reason": "disagrees"}
        return found | {"origin": origin, "accuracy": classifier.accuracy}


def contradicts(origin: str, spans: Sequence[Span], source: Source | None) -> bool:
    """A model may be named only for flagged text, and only if its family is the first candidate."""
    if origin == "human":
        return bool(spans)
    if spans and source and source["candidates"]:
        return ORIGIN_FAMILIES.get(origin) != source["candidates"][0]["family"]
    return not spans


def sample(
    text: str | Contents, spans: Sequence[Span], quotations: bool = False
) -> tuple[list[Passage], Sample | None]:
    """The first whole sentences of the longest span, or of the text if it has no span."""
    prose = prepare(text, quotations).prose
    parts = [[p for p in prose if span["start"] <= p.start < span["end"]] for span in spans]
    parts, taken = parts or [prose], list[Passage]()
    for passage in max(parts, key=_words):
        if taken and _words([*taken, passage]) > MAX_DEEP_WORDS:
            break
        taken.append(passage)
    if not taken:
        return [], None
    start, end, whole = taken[0].start, taken[-1].end, sum(map(_words, parts))
    return taken, {"start": start, "end": end, "words": _words(taken), "of_words": whole}


def _words(passages: Sequence[Passage]) -> int:
    return sum(count_words(passage.text) for passage in passages)
