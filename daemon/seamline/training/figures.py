"""The figures that each fit prints, on examples that it was not fitted on."""

import json
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from seamline.arrays import Floats
from seamline.states import EDITED, HUMAN, MACHINE
from seamline.training.calibrate import Scored
from seamline.training.corpus import Text

Row = dict[str, object]
FALSE_ALARMS = 0.01
_PASSAGE_SENTENCES = 6


def report(stage: str, row: Mapping[str, object]) -> None:
    print(f"{stage}: {json.dumps(row)}", file=sys.stderr)


def of_view(texts: Sequence[Text], machine: Sequence[Floats]) -> Row:
    """By one view's scores for machine text. A text scores as its strongest few sentences do."""
    scores: list[float] = []
    ordered: list[tuple[float, bool]] = []
    for text, column in zip(texts, machine, strict=True):
        window, weights = np.ones(min(_PASSAGE_SENTENCES, len(column))), text.words + 1
        sums = np.convolve(column * weights, window, "valid")
        scores.append((sums / np.convolve(weights, window, "valid")).max())
        ordered += zip(column, text.machine, strict=True)
    labels = np.array([is_machine for _, is_machine in sorted(ordered)])
    pairs = max(labels.sum() * (~labels).sum(), 1)
    auc = round(float((~labels).cumsum()[labels].sum() / pairs), 3)
    return {"sentence AUC": auc, **caught(texts, np.array(scores))}


def of_scored(scored: Scored, above: float | None = None) -> Row:
    exact, marked = [], []
    for text, decoding in zip(scored.texts, scored.decodings, strict=True):
        if text.task == "switch":
            exact.append(decoding.onset == text.onset)
        elif text.task in ("spliced", "insert"):
            true, found = np.array(text.machine), np.array(decoding.labels)
            marked.append(text.words[true & found].sum() >= 0.7 * text.words[true | found].sum())
    placed = {"switch placed": share(exact), "passage well marked": share(marked)}
    return caught(scored.texts, scored.scores, above) | placed


def threshold(texts: Sequence[Text], scores: Floats) -> float:
    """The one that flags one human text in a hundred."""
    human = scores[[text.state == HUMAN for text in texts]]
    return float(np.quantile(human, 1 - FALSE_ALARMS)) if len(human) else np.inf


def caught(texts: Sequence[Text], scores: Floats, above: float | None = None) -> Row:
    """The share flagged of each kind of example, by default at their own `threshold`."""
    above = threshold(texts, scores) if above is None else above
    flagged = defaultdict(list)
    for text, score in zip(texts, scores, strict=True):
        accused = "edited accused" if text.state == EDITED else "human accused"
        for kind in ("all caught", text.task) if text.state == MACHINE else (accused,):
            flagged[kind].append(score > above)
    return {kind: share(hits) for kind, hits in sorted(flagged.items())}


def share(hits: Sequence[bool]) -> float | None:
    return round(float(np.mean(hits)), 3) if len(hits) else None
