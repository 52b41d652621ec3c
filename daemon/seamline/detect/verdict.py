"""Decides what to say, given the heads' scores."""

import math
from itertools import compress, groupby

import numpy as np

from seamline.arrays import Floats, softmax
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


def judged(document: Document, manifest: Manifest, found: Judgement, precision: str) -> Result:
    score, decoding = found.score - manifest.threshold_rise(precision), found.decoding
    if not math.isfinite(score):
        # NaN is below no threshold and above none, and must not come out as "human".
        raise SeamlineError("internal", "The model gave no usable score for this text.")
    result = unjudged(document, manifest)
    calibration, words = manifest.calibration, result["words"]
    probability = calibration.probability(score, words)
    result["probability"] = round(probability, 4)
    prose = [i for i, passage in enumerate(document.passages) if not passage.skipped]
    for row, i in enumerate(prose):
        sentence = result["sentences"][i]
        sentence["machine"] = round(probability * float(decoding.machine[row]), 4)
        if found.surprisal is not None:
            sentence["surprisal"] = round(float(found.surprisal[row]), 3)
        if found.dimension is not None:
            sentence["dimension"] = round(float(found.dimension[row]), 2)

    flagged = score > calibration.flag.at(words)
    result["edited"] = not flagged and found.edited > calibration.edited_threshold
    if score <= calibration.doubt.at(words):
        result["verdict"], result["machine_share"] = "human", 0.0
        return result
    result["onset"] = _onset(document, prose, decoding, calibration)
    if not flagged:
        result["reason"] = "weak_evidence"
        return result
    marked = set(compress(prose, decoding.labels))
    machine_words = sum(count_words(document.passages[i].text) for i in marked)
    result["verdict"] = "machine" if all(decoding.labels) else "mixed"
    result["machine_share"] = round(machine_words / words, 3)
    result["spans"] = _spans(document, marked)
    result["source"] = _source(found.source_logits(), calibration)
    return result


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
