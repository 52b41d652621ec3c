"""Tests a detector that reads a text's own AMR graphs, with no rephrasing.

Its features and its threshold are chosen by cross-validation, before the test split is read.
"""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

from seamline.arrays import Floats
from seamline.dart.parser import Parser
from seamline.detect.detector import Detector
from seamline.limits import MAX_DEEP_WORDS, MIN_WORDS
from seamline.progress import track
from seamline.research.dart import features, paper, scores, weighing
from seamline.research.dart.features import Graphs
from seamline.states import HUMAN as HUMAN_STATE
from seamline.states import MACHINE
from seamline.training import corpus, json_lines
from seamline.training.corpus import Text
from seamline.training.dart import measuring, texts
from seamline.training.dart.texts import HUMAN
from seamline.training.pools import opening

FALSE_ALARMS = 0.05
_EVASIONS = 80

_Read = list[tuple[Text, Graphs]]


def run(
    data: Path, count: int, parser: Parser, detector: Detector, work: Path
) -> dict[str, object]:
    def read(drawn: Sequence[Text]) -> _Read:
        samples = [[opening(text, MAX_DEEP_WORDS).sentences] for text in drawn]
        parsed = zip(drawn, measuring.parsed(parser, samples, work), strict=True)
        return [(text, [graph for _, graph in found[0]]) for text, found in parsed if found]

    known = read([t for s in ("train", "calibration") for t in texts.draw(data, s, count, work)])
    graphs, machine = [g for _, g in known], np.array([t.generator != HUMAN for t, _ in known])
    splits, models, thresholds, validation = (
        [*scores.folds([t.group for t, _ in known])],
        _models(),
        {},
        {},
    )
    for name, model in models.items():
        held_out = cross_val_predict(model, graphs, machine, cv=splits, method="decision_function")
        thresholds[name] = np.quantile(held_out[~machine], 1 - FALSE_ALARMS, method="higher")
        validation[name] = _figures(known, held_out > thresholds[name])
    best = max(validation, key=lambda name: validation[name]["single"])
    model = models[best].fit(graphs, machine)

    def margins(found: _Read) -> Floats:
        return np.array(model.decision_function([g for _, g in found]) - thresholds[best])

    test = read(texts.draw(data, "test", count, work))
    checked = [paper.origin(detector.check(" ".join(text.sentences))) for text, _ in test]
    ordinary = f"the ordinary check, `{detector.profile.manifest.name}`"
    evasions = {kind: read(drawn) for kind, drawn in evasive(data, work).items() if drawn}
    return {
        "parser": parser.name,
        "texts": {"train and calibration": len(known), "test": len(test)},
        "f1": {
            **{f"Cross-validation: {name}": found for name, found in validation.items()},
            f"Test: {best}": _figures(test, margins(test) > 0),
            f"Test: {ordinary}": _figures(test, np.array(checked) != HUMAN),
        },
        "evasions": _beside(
            detector, {kind: (found, margins(found)) for kind, found in evasions.items()}
        ),
    }


def _models() -> dict[str, Any]:
    def structure(scale: float = 1) -> Any:
        rows = FunctionTransformer(lambda found: np.array([*map(features.structure, found)]))
        return make_pipeline(rows, StandardScaler(), FunctionTransformer(lambda x: x * scale))

    concepts = TfidfVectorizer(analyzer=features.tokens, min_df=2, sublinear_tf=True)
    # At this scale the standardised features weigh about as much as the unit-length TF-IDF vector.
    both = make_union(structure(0.1), concepts)
    return {
        "structure, SVM": make_pipeline(structure(), SVC(class_weight="balanced")),
        "structure, logistic regression": make_pipeline(structure(), _logistic(0.1)),
        "structure and concepts, logistic regression": make_pipeline(both, _logistic(10)),
    }


def _logistic(inverse_penalty: float) -> Any:
    return LogisticRegression(C=inverse_penalty, class_weight="balanced", max_iter=1000)


def _figures(found: _Read, flagged: Any) -> scores.Scores:
    origins = [text.generator for text, _ in found]
    return {
        "single": scores.single_f1(origins, dict.fromkeys(scores.MODELS, flagged)),
        "humans_flagged": scores.percent(flagged[np.array(origins) == HUMAN].mean()),
    }


def evasive(data: Path, work: Path) -> dict[str, list[Text]]:
    """Calibration texts that were made to pass as human, and human texts of the same domains."""
    path = corpus.split_file(data, "calibration")
    records = [*json_lines.read(path, corpus.require_record)]
    random.Random(0).shuffle(records)

    def some(chosen: list[json_lines.Record], state: int, count: int) -> list[Text]:
        found = corpus.texts_of(chosen[: 2 * count], path.name, work)
        return [t for t in found if {*t.states} == {state} and t.words.sum() >= MIN_WORDS][:count]

    def told_to_pass(record: json_lines.Record) -> bool:
        asked = {flag for flag in record.get("flags", ()) if flag.startswith("asked_")}
        return record.get("task") == "write" and bool(asked - {"asked_plain"})

    kinds = {
        "humanized": some([r for r in records if r.get("task") == "humanized"], MACHINE, _EVASIONS),
        "disguised": some([*filter(told_to_pass, records)], MACHINE, _EVASIONS),
    }
    domains = {text.domain for found in kinds.values() for text in found}
    people = [r for r in records if r["family"] == HUMAN and r.get("domain") in domains]
    return kinds | {HUMAN: some(people, HUMAN_STATE, 2 * _EVASIONS)}


def _beside(detector: Detector, kinds: dict[str, tuple[_Read, Floats]]) -> dict[str, object]:
    """How much each detector flags, and whether the graphs add to the ordinary check's verdict."""
    figures, rows = dict[str, dict[str, object]](), {}
    for kind, (found, margins) in kinds.items():
        results = [detector.check(" ".join(text.sentences)) for text, _ in track(found, kind)]
        figures[kind] = {
            "texts": len(found),
            "flagged_by_graphs": scores.percent(np.mean(margins > 0)),
            "flagged_by_check": scores.percent(np.mean([bool(r["spans"]) for r in results])),
        }
        rows[kind] = [
            ([weighing.log_odds(chance)], [margin], kind, text.group)
            for (text, _), margin, result in zip(found, margins, results, strict=True)
            if (chance := result["probability"]) is not None
        ]
    for kind in rows.keys() - {HUMAN}:
        figures[kind]["gain"] = weighing.gain(*zip(*rows[kind], *rows.get(HUMAN, ()), strict=True))
    return dict(figures)
