"""Fits the source with one family left out, to see how often that one is given another's name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from seamline.families import FAMILIES
from seamline.features.ngram_heads import NgramHeads
from seamline.progress import track
from seamline.training import source
from seamline.training.figures import Row, share
from seamline.training.ngram_heads import Styles
from seamline.training.recipe import Run
from seamline.training.tagger import Seen


def report(run: Run) -> list[Row]:
    """By n-grams alone: the neural views have learnt every family, and are slow to fit again."""
    examples, views, rows = run.examples, replace(run.views, perplexity=None), []
    held_out = views.see(examples.tagger + examples.known_genres, "Held out")
    parts = (
        held_out,
        views.see(examples.generated, "Generated"),
        views.see(examples.new_genres, "New"),
    )
    styles = Styles(examples.parts.views)
    present = {text.family for text, _ in held_out if all(text.machine)}
    for family in track([f for f in FAMILIES[:-2] if f in present], "Families"):
        ngrams = styles.fit(views.ngrams.authorship, left_out=family)
        known, *calibration = (
            _cases([pair for pair in part if pair[0].family != family], ngrams) for part in parts
        )
        head = source.fit(known)
        head.biases[FAMILIES.index(family)] = -100
        sharpness, threshold = source.calibrate(head, *calibration)
        own = [pair for pair in held_out if pair[0].family == family and all(pair[0].machine)]
        chances = softmax(sharpness * _cases(own, ngrams).logits(head), axis=1)
        names = [FAMILIES[best] for best in chances.argmax(axis=1)]
        named = (chances.max(axis=1) >= threshold) & (np.array(names) != "other")
        commonest = Counter(name for name, given in zip(names, named, strict=True) if given)
        row: Row = {"left out": family, "texts": len(named), "misnamed": share(named.tolist())}
        rows.append(
            row | {"most often as": max(commonest, key=commonest.__getitem__, default=None)}
        )
    return rows


def _cases(seen: Sequence[Seen], ngrams: NgramHeads) -> source.Cases:
    return source.Cases.of([(text, replace(e, families={})) for text, e in seen], ngrams)
