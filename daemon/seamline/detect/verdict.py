"""Decides what to say, given the heads' scores."""

import math
from itertools import groupby

import numpy as np

from seamline.arrays import Floats, softmax
from seamline.detect.calibration import Calibration
from seamline.detect.decoder import Decoding
from seamline.detect.evidence import SURPRISAL, TOPOLOGY, Evidence
from seamline.detect.result import Candidate, Onset, Result, Source, Span, Tampering
from seamline.errors import SeamlineError
from seamline.families import FAMILIES
from seamline.profiles.profile import Profile
from seamline.text.document import Document

_RUNNERS_UP = 3


def unjudged(document: Document, profile: Profile) -> Result:
    """All that can be said without running a model."""
    found = document.tampering
    tampering = Tampering(
        lookalikes=found.lookalikes, invisibles=found.invisibles, hidden_words=found.hidden_words
    )
    manifest = profile.manifest
    return {
        "verdict": "inconclusive",
        "reason": document.unfit,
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
        "false_alarm_rate": round(manifest.false_alarms.rate, 4),
    }


def judged(document: Document, profile: Profile, evidence: Evidence, precision: str) -> Result:
    score, decoding = profile.heads.fusion.judge(evidence, profile.ngram_heads)
    score -= profile.manifest.threshold_rise(precision)
    if not math.isfinite(score):
        # NaN is below no threshold and above none, and must not come out as "human".
        raise SeamlineError("internal", "The model gave no usable score for this text.")
    result = unjudged(document, profile)
    calibration, words = profile.manifest.calibration, result["words"]
    probability = calibration.probability(score, words)
    result["probability"] = round(probability, 4)
    prose = [i for i, passage in enumerate(document.passages) if not passage.skipped]
    for row, i in enumerate(prose):
        sentence, measures = result["sentences"][i], evidence.measures
        sentence["machine"] = round(probability * float(decoding.machine[row]), 4)
        if SURPRISAL in measures:
            sentence["surprisal"] = round(float(measures[SURPRISAL][row, 0]), 3)
        if TOPOLOGY in measures:
            sentence["dimension"] = round(math.expm1(measures[TOPOLOGY][row, 0]), 2)

    if score <= calibration.doubt.at(words):
        result["verdict"], result["machine_share"] = "human", 0.0
        return result
    result["onset"] = _onset(document, prose, decoding, calibration)
    if score <= calibration.flag.at(words):
        result["reason"] = "weak_evidence"
        return result
    machine_words = int(evidence.words[decoding.labels].sum())
    result["verdict"] = "machine" if all(decoding.labels) else "mixed"
    result["machine_share"] = round(machine_words / words, 3)
    result["spans"] = _spans(
        document, {i for i, m in zip(prose, decoding.labels, strict=True) if m}
    )
    scores = evidence.family_scores(decoding.labels, profile.ngram_heads)
    result["source"] = _source(profile.heads.source.logits(scores, machine_words), calibration)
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
