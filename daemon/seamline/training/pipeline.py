"""Fits `fast` and `balanced` on the results of the slow stages, and writes their folders."""

import math
import shutil
from dataclasses import asdict
from pathlib import Path

from seamline.backbones import hub
from seamline.detect.evidence import Evidence, Probes
from seamline.detect.heads import Heads
from seamline.profiles.manifest import SHARED_FILES, Manifest
from seamline.storage import replacing
from seamline.training import calibration, heads, lengths, source
from seamline.training.heads import Reading
from seamline.training.stages import Stages, digest

_DESCRIPTIONS = {
    "fast": "A small encoder and n-grams. Quick, and needs no download.",
    "balanced": "Adds a small perplexity model, downloaded once. More accurate.",
}


def fit(stages: Stages, name: str, out: Path) -> None:
    material, ngrams, whole = stages.material, stages.ngrams, name != "fast"
    held_out = stages.readings(material.held_out(), "Held out", whole)
    probes, evidence = heads.held_out_evidence(held_out, stages.for_probes if whole else [], ngrams)
    texts = [reading.text for reading in held_out]
    fusion = heads.fit_fusion(evidence, texts, ngrams)
    fitted = Heads(probes, fusion, source.fit(source.Cases.of(evidence, texts, ngrams)))

    generated = stages.readings(material.generated(), "Generated", whole)
    calibrated, false_alarms = calibration.calibrate(
        fitted,
        ngrams,
        _human_by_length(stages, probes, whole),
        [reading.evidence(ngrams, probes) for reading in generated],
        [reading.text for reading in generated],
    )

    made = dict(
        zip(SHARED_FILES, (stages.encoder, stages.tokenizer, stages.ngrams_file), strict=True)
    )
    for file, path in made.items():
        with replacing(out / "fast" / file) as draft:
            shutil.copyfile(path, draft)
    made["heads.npz"] = out / name / "heads.npz"
    with replacing(made["heads.npz"]) as draft:
        fitted.save(draft)
    hashes = {file: hub.sha256(path) for file, path in made.items()}
    Manifest(
        name=name,
        version=digest(hashes, calibrated),
        description=_DESCRIPTIONS[name],
        perplexity_model=stages.spec if whole else None,
        topology=whole,
        shares="fast" if whole else None,
        files=hashes,
        calibration=calibrated,
        false_alarms=false_alarms,
        recipe={**asdict(stages.recipe), "corpus": stages.inputs},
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
