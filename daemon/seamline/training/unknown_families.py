"""Fits the source with one family left out, to see how often that one is given another's name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from seamline.detect.evidence import STATES, Probes
from seamline.detect.ngram_heads import NgramHeads
from seamline.families import FAMILIES
from seamline.progress import track
from seamline.training import probes, source
from seamline.training.heads import Reading
from seamline.training.ngram_heads import Styles
from seamline.training.stages import Stages
from seamline.training.validation import Row, share


def report(stages: Stages) -> list[Row]:
    """The encoder has learnt every family, and takes hours to fit again, so it has no part here."""
    material, rows = stages.material, []
    held_out = stages.readings(material.held_out(), "Held out", whole=True)
    generated = stages.readings(material.generated(), "Generated", whole=True)
    styles, authorship = Styles(material.seen), probes.authorship(stages.for_probes)
    present = {r.text.family for r in held_out if all(r.text.machine)}
    for family in track([f for f in FAMILIES[:-2] if f in present], "Families"):
        ngrams = styles.fit(stages.ngrams.authorship, left_out=family)
        read = [pair for pair in stages.for_probes if pair[0].family != family]
        fitted = Probes(authorship, probes.family(read))
        known, calibration = (
            _cases([r for r in part if r.text.family != family], ngrams, fitted)
            for part in (held_out, generated)
        )
        head = source.fit(known)
        head.biases[FAMILIES.index(family)] = -100
        sharpness, threshold = source.calibrate(head, calibration)
        own = [r for r in held_out if r.text.family == family and all(r.text.machine)]
        chances = softmax(sharpness * _cases(own, ngrams, fitted).logits(head), axis=1)
        names = [FAMILIES[best] for best in chances.argmax(axis=1)]
        named = (chances.max(axis=1) >= threshold) & (np.array(names) != "other")
        commonest = Counter(name for name, given in zip(names, named, strict=True) if given)
        row: Row = {"left out": family, "texts": len(named), "misnamed": share(named.tolist())}
        rows.append(
            row | {"most often as": max(commonest, key=commonest.__getitem__, default=None)}
        )
    return rows


def _cases(part: Sequence[Reading], ngrams: NgramHeads, fitted: Probes) -> source.Cases:
    part = [reading for reading in part if any(reading.text.machine)]
    evidence = [reading.evidence(ngrams, fitted) for reading in part]
    evidence = [replace(e, families={STATES: e.families[STATES]}) for e in evidence]
    return source.Cases.of(evidence, [reading.text for reading in part], ngrams)
