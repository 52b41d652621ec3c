"""Decides what to say, given the heads' scores."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, groupby

import numpy as np

from seamline.arrays import Floats, softmax
from seamline.detect import parts
from seamline.detect.decoder import Decoding
from seamline.detect.judgement import Judgement
from seamline.detect.result import Candidate, Onset, Result, Source, Span, Tampering
from seamline.errors import SeamlineError
from seamline.families import FAMILIES
from seamline.profiles.calibration import Calibration
from seamline.profiles.manifest import Manifest
from seamline.text.document import Document, count_words

_RUNNERS_UP = 3


def unjudged(document: Document, manifest: Manifest) -> Result:
    """All that can be said without running a model."""
    found = document.tampering
    tampering = Tampering(
        lookalikes=found.lookalikes, invisibles=found.invisibles, hidden_words=found.hidden_words
    )
    return {
        "verdict": "inconclusive",
        "reason": document.unfit,
        "edited": False,
        "probability": None,
        "onset": None,
        "source": None,
        "spans": [],
        "machine_share": None,
        "sentences": [
            {
                "start": p.start,
                "end": p.end,
                "machine": None,
                "skipped": p.skipped,
                "page": p.page,
                "surprisal": None,
                "dimension": None,
            }
            for p in document.passages
        ],
        "words": document.words,
        "unchecked_share": round(document.unchecked_share, 3),
        "tampering": tampering if any(tampering.values()) else None,
        "citation_tokens": document.citation_tokens,
        "model": manifest.name,
        "model_version": manifest.version,
        "stands_in_for": None,
        "false_alarm_rate": round(manifest.false_alarms_at(document.words).rate, 4),
        "miss_rate": _miss_rate(manifest),
    }


def _miss_rate(manifest: Manifest) -> float | None:
    texts = sum(kind.texts for kind in manifest.misses.values())
    missed = sum(kind.not_flagged for kind in manifest.misses.values())
    return round(missed / texts, 3) if texts else None


@dataclass(frozen=True)
class _Part:
    """Most texts are one part."""

    prose: list[int]
    """Its sentences, as indices of the document's passages."""
    words: int
    found: Judgement
    probability: float
    flagged: bool
    doubted: bool


def judged(
    document: Document,
    manifest: Manifest,
    judgements: Sequence[tuple[slice, Judgement]],
    precision: str,
) -> Result:
    """`judgements` has one for each run of the document's prose."""
    calibration, count = manifest.calibration, len(judgements)
    rise = manifest.threshold_rise(precision) + parts.threshold_rise(count, calibration)
    prose = [i for i, passage in enumerate(document.passages) if not passage.skipped]
    judged = [_part(document, prose[run], found, rise, calibration) for run, found in judgements]
    result = unjudged(document, manifest)
    rate = manifest.false_alarms_at(result["words"]).rate
    result["false_alarm_rate"] = round(parts.false_alarm_rate(count, rate), 4)
    for part in judged:
        _score_sentences(result, part)
    strongest = max(judged, key=lambda part: (part.flagged, part.doubted, part.probability))
    result["probability"] = round(strongest.probability, 4)

    flagged = [part for part in judged if part.flagged]
    edited = sum(part.found.edited * part.words for part in judged) / result["words"]
    result["edited"] = not flagged and edited > calibration.edited_threshold
    if not strongest.doubted:
        result["verdict"], result["machine_share"] = "human", 0.0
        return result
    first = flagged[0] if flagged else strongest
    result["onset"] = _onset(document, first.prose, first.found.decoding, calibration)
    if not flagged:
        result["reason"] = "weak_evidence"
        return result
    marked = {i for part in flagged for i in compress(part.prose, part.found.decoding.labels)}
    result["verdict"] = "machine" if len(marked) == len(prose) else "mixed"
    result["machine_share"] = round(_words(document, marked) / result["words"], 3)
    result["spans"] = _spans(document, marked)
    result["source"] = _source(strongest.found.source_logits(), calibration)
    return result


def _part(
    document: Document, prose: list[int], found: Judgement, rise: float, calibration: Calibration
) -> _Part:
    score, words = found.score - rise, max(_words(document, prose), 1)
    if not math.isfinite(score):
        # NaN is below no threshold and above none, and must not come out as "human".
        raise SeamlineError("internal", "The model gave no usable score for this text.")
    flagged, doubted = (score > level.at(words) for level in (calibration.flag, calibration.doubt))
    return _Part(prose, words, found, calibration.probability(score, words), flagged, doubted)


def _words(document: Document, passages: Iterable[int]) -> int:
    return sum(count_words(document.passages[i].text) for i in passages)


def _score_sentences(result: Result, part: _Part) -> None:
    found = part.found
    for row, i in enumerate(part.prose):
        sentence = result["sentences"][i]
        sentence["machine"] = round(part.probability * float(found.decoding.machine[row]), 4)
        if found.surprisal is not None:
            sentence["surprisal"] = round(float(found.surprisal[row]), 3)
        if found.dimension is not None:
            sentence["dimension"] = round(float(found.dimension[row]), 2)


def _onset(
    document: Document, prose: list[int], decoding: Decoding, calibration: Calibration
) -> Onset:
    decoding = decoding.sharpened(calibration.onset_sharpness)
    earliest, latest = decoding.onset_range(calibration.onset_mass)
    return {
        "sentence": prose[decoding.onset],
        "start": document.passages[prose[decoding.onset]].start,
        "probability": round(float(decoding.onsets.max()), 4),
        "earliest": prose[earliest],
        "latest": prose[latest],
    }


def _spans(document: Document, machine: set[int]) -> list[Span]:
    """Runs of machine sentences. A skipped passage is never part of one."""
    runs = groupby(enumerate(document.passages), key=lambda pair: pair[0] in machine)
    members = [[passage for _, passage in run] for chosen, run in runs if chosen]
    return [{"start": run[0].start, "end": run[-1].end} for run in members]


def _source(logits: Floats, calibration: Calibration) -> Source:
    probabilities = softmax(calibration.source_sharpness * logits)
    candidates: list[Candidate] = [
        {"family": FAMILIES[i], "probability": round(float(probabilities[i]), 4)}
        for i in np.argsort(-probabilities)[: 1 + _RUNNERS_UP]
    ]
    best = candidates[0]
    named = best["probability"] >= calibration.source_threshold and best["family"] != "other"
    return {"family": best["family"] if named else None, "candidates": candidates}
