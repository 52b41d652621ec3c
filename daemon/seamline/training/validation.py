"""Measures, on parts of the training split that no view saw, what the benchmark cannot show."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import seamline
from seamline.detect.heads import Scorer
from seamline.features.columns import ENCODER, NGRAMS, STATES, SURPRISAL, TOPOLOGY
from seamline.features.ngram_heads import NgramHeads
from seamline.progress import track
from seamline.training import figures, tagger
from seamline.training.calibrate import Scored
from seamline.training.figures import Row
from seamline.training.recipe import Run
from seamline.training.tagger import Seen

_LEFT_OUT = {
    "without topology": (TOPOLOGY,),
    "without surprisal": (SURPRISAL,),
    "without hidden states": (STATES,),
    "without n-grams": (NGRAMS,),
    "without the encoder": (ENCODER,),
    "encoder and n-grams alone": (STATES, SURPRISAL, TOPOLOGY),
}


def what_each_view_adds(run: Run) -> list[Row]:
    """By two folds over the groups of the tagger's and the validation's examples."""
    examples = run.examples
    seen = run.views.see(examples.tagger + examples.validation + examples.people, "Held out")
    ngrams, folds = run.views.ngrams, _halves(seen)
    scorers = [tagger.fit(other, ngrams) for other in folds[::-1]]
    linear = [replace(s, trees=replace(s.trees, value=0 * s.trees.value)) for s in scorers]
    rows = [
        {"views": "all views"} | _crossed(scorers, folds, ngrams),
        {"views": "without LightGBM"} | _crossed(linear, folds, ngrams),
    ]
    for name, views in track(_LEFT_OUT.items(), "Views"):
        fewer = [[(text, evidence.without(views)) for text, evidence in fold] for fold in folds]
        scorers = [tagger.fit(other, ngrams) for other in fewer[::-1]]
        rows.append({"views": name} | _crossed(scorers, fewer, ngrams))
    return rows


def sources_left_out(run: Run) -> list[Row]:
    """The threshold is set on sources that the views saw, and is tried on those they did not."""
    ngrams = run.views.ngrams
    fitted, rest = _halves(run.views.see(run.examples.tagger, "Held out"))
    scorer = tagger.fit(fitted, ngrams)
    parts = {"seen": rest, "left out": run.views.see(run.examples.validation, "Validation")}
    scored = {name: Scored.of(part, scorer, ngrams) for name, part in parts.items()}
    threshold = figures.threshold(scored["seen"].texts, scored["seen"].scores)
    return [{"sources": name} | figures.of_scored(s, threshold) for name, s in scored.items()]


def well_known_texts(records: Iterable[dict[str, Any]], model: str | None) -> list[Row]:
    """How a fitted profile judges long human texts, by the work that they come from."""
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    for record in track(list(records), "Checking"):
        verdicts[record["source"]][seamline.check(record["text"], model)["verdict"]] += 1
    return [{"work": work, **counts} for work, counts in verdicts.items()]


def _halves(seen: Sequence[Seen]) -> list[list[Seen]]:
    # The tagger's groups are all in fold 0 of 8, so a fold of 2 would take them all.
    return [[pair for pair in seen if pair[0].fold(101) % 2 == half] for half in (0, 1)]


def _crossed(scorers: Sequence[Scorer], folds: Sequence[Sequence[Seen]], ngrams: NgramHeads) -> Row:
    one, other = (Scored.of(f, scorer, ngrams) for scorer, f in zip(scorers, folds, strict=True))
    return figures.of_scored(
        Scored(
            one.texts + other.texts,
            np.concatenate([one.scores, other.scores]),
            one.decodings + other.decodings,
            np.concatenate([one.edited, other.edited]),
        )
    )
