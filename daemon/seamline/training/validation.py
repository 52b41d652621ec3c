"""Measures on the held-out part of the training split what the benchmark cannot show."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import seamline
from seamline.detect import evidence as views
from seamline.detect.decoder import Decoding
from seamline.detect.evidence import Evidence, Probes
from seamline.detect.ngram_heads import NgramHeads
from seamline.progress import track
from seamline.training import heads, ngram_heads, probes
from seamline.training.corpus import Text
from seamline.training.heads import Reading
from seamline.training.stages import Stages

Row = dict[str, object]
_Judged = tuple[Text, float, Decoding]

_FOLDS = 2
_SOURCE_FOLDS = 3
_FALSE_ALARMS = 0.01
_LEFT_OUT = {
    "all views": (),
    "without topology": (views.TOPOLOGY,),
    "without surprisal": (views.SURPRISAL,),
    "without hidden states": (views.STATES,),
    "without n-grams": (views.NGRAMS,),
    "without the encoder": (views.ENCODER,),
    "encoder and n-grams alone": (views.STATES, views.SURPRISAL, views.TOPOLOGY),
    "topology alone": (views.ENCODER, views.NGRAMS, views.STATES, views.SURPRISAL),
}


def what_each_view_adds(stages: Stages) -> list[Row]:
    held_out = stages.readings(stages.material.held_out(), "Held out", whole=True)
    _, evidence = heads.held_out_evidence(held_out, stages.for_probes, stages.ngrams)
    texts = [reading.text for reading in held_out]
    return [
        {"views": name}
        | figures(cross_validated([e.without(*left) for e in evidence], texts, stages.ngrams))
        for name, left in track(_LEFT_OUT.items(), "Views")
    ]


def cross_validated(
    evidence: Sequence[Evidence], texts: Sequence[Text], ngrams: NgramHeads
) -> list[_Judged]:
    # Every held-out group is in fold 0 of 8, so a fold of 2 would take them all.
    folds = [text.fold(101) % _FOLDS for text in texts]
    judged: list[_Judged] = []
    for fold in range(_FOLDS):
        others = [i for i, own in enumerate(folds) if own != fold]
        fusion = heads.fit_fusion([evidence[i] for i in others], [texts[i] for i in others], ngrams)
        chosen = (i for i, own in enumerate(folds) if own == fold)
        judged += [(texts[i], *fusion.judge(evidence[i], ngrams)) for i in chosen]
    return judged


def sources_left_out(stages: Stages) -> list[Row]:
    """A third of the sources at a time is kept from the n-grams, the probe and the fusion.

    The encoder has seen every source, and takes hours to fit again, so it has no part here. The
    threshold is set on the sources that stay, as a shipped one is.
    """
    held_out = stages.readings(stages.material.held_out(), "Held out", whole=True)
    material, rows = stages.material, []
    outcomes: dict[str, list[_Judged]] = {"seen": [], "left out": []}
    for fold in track(range(_SOURCE_FOLDS), "Sources"):

        def stays(text: Text, fold: int = fold) -> bool:
            return text.source_fold(_SOURCE_FOLDS) != fold

        texts = [text for text in material.seen + material.seen_prose if stays(text)]
        ngrams = replace(stages.ngrams, authorship=ngram_heads.authorship(texts))
        read = [pair for pair in stages.for_probes if stays(pair[0])]
        fitted = Probes(probes.authorship(read), probes.family(read))
        seen, unseen = ([r for r in held_out if stays(r.text) == kept] for kept in (True, False))
        known, new = (_without_encoder(part, ngrams, fitted) for part in (seen, unseen))
        validated = cross_validated(known, [r.text for r in seen], ngrams)
        fusion = heads.fit_fusion(known, [r.text for r in seen], ngrams)
        transferred = [(r.text, *fusion.judge(e, ngrams)) for r, e in zip(unseen, new, strict=True)]
        threshold = _threshold(validated)
        for name, judged in zip(outcomes, (validated, transferred), strict=True):
            outcomes[name] += [(text, score - threshold, d) for text, score, d in judged]
    for name, judged in outcomes.items():
        rows.append({"sources": name} | figures(judged, threshold=0))
    return rows


def _without_encoder(part: Sequence[Reading], ngrams: NgramHeads, fitted: Probes) -> list[Evidence]:
    return [r.evidence(ngrams, fitted).without(views.ENCODER, views.TOPOLOGY) for r in part]


def well_known_texts(records: Iterable[dict[str, Any]], model: str | None) -> list[Row]:
    """How a fitted profile judges long human texts, by the work that they come from."""
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    for record in track(list(records), "Checking"):
        verdicts[record["source"]][seamline.check(record["text"], model)["verdict"]] += 1
    return [{"work": work, **counts} for work, counts in verdicts.items()]


def _threshold(judged: Sequence[_Judged]) -> float:
    human = [score for text, score, _ in judged if not any(text.machine)]
    return float(np.quantile(human, 1 - _FALSE_ALARMS))


def figures(judged: Sequence[_Judged], threshold: float | None = None) -> Row:
    """By default at the threshold that flags one human text in a hundred."""
    threshold = _threshold(judged) if threshold is None else threshold
    human = [score for text, score, _ in judged if not any(text.machine)]
    machine = [score for text, score, _ in judged if all(text.machine)]
    mixed = [case for case in judged if any(case[0].machine) and not all(case[0].machine)]
    back = [(t, d) for t, _, d in mixed if not all(t.machine[t.onset :])]
    shares = {
        "onset exact": [d.onset == text.onset for text, _, d in mixed if text.onset],
        "mixed flagged": [score > threshold for _, score, _ in mixed],
        "machine flagged": [score > threshold for score in machine],
        "human flagged": [score > threshold for score in human],
        "sentences right where the author switches back": [
            found == truth
            for t, d in back
            for found, truth in zip(d.labels, t.machine, strict=True)
        ],
    }
    return {name: share(hits) for name, hits in shares.items()}


def share(hits: Sequence[bool]) -> float | None:
    return round(float(np.mean(hits)), 3) if len(hits) else None
