"""Fits a profile on the results of the slow stages, and writes its folder."""

import math
import shutil
from dataclasses import asdict
from pathlib import Path

from seamline.backbones import hub
from seamline.detect.evidence import Evidence, Probes
from seamline.detect.heads import Heads
from seamline.profiles.manifest import SHARED_FILES, FalseAlarms, Manifest
from seamline.storage import replacing
from seamline.training import calibration, heads, lengths, precisions, source
from seamline.training.feature_cache import digest
from seamline.training.heads import Reading
from seamline.training.stages import Stages

_DESCRIPTIONS = {
    "fast": "A small encoder and n-grams. Quick, and needs no download.",
    "balanced": "Adds a small perplexity model, downloaded once. More accurate.",
    "thorough": "A larger perplexity model, for a GPU or for patience.",
}
_MEASURED_ON = "the human texts that the threshold was set on"


def fit(stages: Stages, name: str, out: Path) -> None:
    material, ngrams, whole = stages.material, stages.ngrams, name != "fast"
    held_out = stages.readings(material.held_out(), "Held out", whole)
    probes, evidence = heads.held_out_evidence(held_out, stages.for_probes if whole else [], ngrams)
    texts = [reading.text for reading in held_out]
    fusion = heads.fit_fusion(evidence, texts, ngrams)
    fitted = Heads(probes, fusion, source.fit(source.Cases.of(evidence, texts, ngrams)))

    generated = stages.readings(material.generated(), "Generated", whole)
    calibrated, margins = calibration.calibrate(
        fitted,
        ngrams,
        _human_by_length(stages, probes, whole),
        [reading.evidence(ngrams, probes) for reading in generated],
        [reading.text for reading in generated],
    )

    compared = {}
    if whole:
        texts = material.for_precisions()
        read = {
            precision: [
                r.evidence(ngrams, probes)
                for r in stages.readings(texts, precision, True, precision)
            ]
            for precision in stages.runtimes
        }
        compared = precisions.compare(
            read, stages.fitted_in, texts, fusion, ngrams, calibrated, margins
        )

    made = dict(
        zip(SHARED_FILES, (stages.encoder, stages.tokenizer, stages.ngrams_file), strict=True)
    )
    # A base that lies elsewhere is copied in, so that the new folder stands by itself.
    apart = stages.base is not None and stages.encoder.parent != (out / "fast").resolve()
    if apart or not stages.base:
        for file, path in made.items():
            with replacing(out / (name if apart else "fast") / file) as draft:
                shutil.copyfile(path, draft)
    made["heads.npz"] = out / name / "heads.npz"
    with replacing(made["heads.npz"]) as draft:
        fitted.save(draft)
    hashes = {file: hub.sha256(path) for file, path in made.items()}
    Manifest(
        name=name,
        version=digest(hashes, calibrated),
        description=_DESCRIPTIONS.get(name) or f"Reads with {stages.spec.name}.",
        perplexity_model=stages.spec if whole else None,
        topology=whole,
        shares="fast" if whole and not apart else None,
        files=hashes,
        calibration=calibrated,
        false_alarms=FalseAlarms(int((margins > 0).sum()), len(margins), _MEASURED_ON),
        recipe={**asdict(stages.recipe), "corpus": stages.inputs},
        precisions=compared,
    ).save(out / name)


def _human_by_length(
    stages: Stages, probes: Probes | None, whole: bool
) -> dict[int, list[Evidence]]:
    texts = stages.material.human()
    readings = stages.readings(texts, "Human", whole)
    found = {lengths.WHOLE: [reading.evidence(stages.ngrams, probes) for reading in readings]}
    for words in lengths.SHORT:
        openings = [lengths.opening(text, words) for text in texts]
        encoded = stages.encoder_rows(openings, f"{words} human words")
        # The perplexity model reads from left to right, so an opening's rows are the whole's first.
        found[words] = [
            Reading(
                text,
                rows[:, : read.encoder.shape[1]],
                None if read.perplexity is None else read.perplexity[: len(rows)],
            ).evidence(stages.ngrams, probes)
            for text, rows, read in zip(openings, encoded, readings, strict=True)
        ]
    for words in lengths.LONG:
        found[words] = lengths.joined(found[lengths.WHOLE], texts, words)
    for reading in stages.readings(stages.material.long_human, "Long human", whole):
        size = max(reading.text.words.sum(), 1)
        nearest = min(lengths.LONG, key=lambda words: abs(math.log(words / size)))
        found[nearest].append(reading.evidence(stages.ngrams, probes))
    return found
