"""Compares each precision of the perplexity model with full precision, on calibration texts."""

from collections.abc import Mapping, Sequence

import numpy as np

from seamline import extras, settings
from seamline.arrays import Floats
from seamline.backbones import causal_onnx, runtimes
from seamline.backbones.causal import CausalSpec
from seamline.backbones.runtimes import FULL, ONNX, QUANTIZED, Runtime
from seamline.detect.calibration import Calibration
from seamline.detect.evidence import SURPRISAL, Evidence
from seamline.detect.heads import Fusion
from seamline.detect.ngram_heads import NgramHeads
from seamline.errors import SeamlineError
from seamline.profiles.manifest import Precision
from seamline.training.corpus import Text

# A precision is offered if this share of its verdicts are those of full precision.
SAME_VERDICTS = 0.95


def runnable(spec: CausalSpec) -> dict[str, Runtime]:
    """Each precision that the model can run in here."""
    device = runtimes.device()
    found = [Runtime()] if causal_onnx.supports(spec) else []
    found += [Runtime(device, FULL), Runtime(device, "half")]
    if extras.installed("quantize"):
        found += [Runtime("cuda" if device == "cuda" else "cpu", name) for name in QUANTIZED]
    return {runtime.precision: runtime for runtime in found}


def for_fitting(possible: Mapping[str, Runtime]) -> Runtime:
    if (asked := settings.precision()) == "auto":
        return possible[ONNX if ONNX in possible and runtimes.device() == "cpu" else FULL]
    if asked not in possible:
        message = f"SEAMLINE_PRECISION is {asked}, but here this model runs in: "
        raise SeamlineError("bad_settings", f"{message}{', '.join(possible)}.")
    return possible[asked]


def compare(
    read: Mapping[str, Sequence[Evidence]],
    fitted_in: str,
    texts: Sequence[Text],
    fusion: Fusion,
    ngrams: NgramHeads,
    calibration: Calibration,
    human_margins: Floats,
) -> dict[str, Precision]:
    """`read` has the same `texts` in each precision.

    `human_margins` are by how much the texts that the threshold was set on exceed it.
    """
    words = [int(text.words.sum()) for text in texts]
    flag, doubt = (np.array([*map(t.at, words)]) for t in (calibration.flag, calibration.doubt))
    human = np.array([not any(text.machine) for text in texts])
    judged = {name: [fusion.judge(e, ngrams) for e in evidence] for name, evidence in read.items()}
    scores = {name: np.array([score for score, _ in found]) for name, found in judged.items()}
    surprisal = {
        name: np.concatenate([e.measures[SURPRISAL][:, 0] for e in evidence])
        for name, evidence in read.items()
    }
    raised = {
        name: threshold_rise(human_margins, (own - scores[fitted_in])[human], calibration.flag.rate)
        for name, own in scores.items()
    }

    def verdicts(name: str) -> Floats:
        """From 0 to 3: human, weak evidence, mixed, machine."""
        score = scores[name] - raised[name]
        throughout = np.array([all(decoding.labels) for _, decoding in judged[name]])
        found: Floats = np.where(score > flag, 2.0 + throughout, score > doubt)
        return found

    def measured(name: str) -> Precision:
        same = float(np.mean(verdicts(name) == verdicts(FULL)))
        shown = (verdicts(name) > 0) & (verdicts(FULL) > 0)
        pairs = zip(judged[name], judged[FULL], strict=True)
        onsets = np.array([own.onset == full.onset for (_, own), (_, full) in pairs])[shown]
        return Precision(
            offered=name == fitted_in or same >= SAME_VERDICTS,
            threshold_rise=raised[name],
            texts=len(texts),
            same_verdict=round(same, 3),
            same_onset=round(float(onsets.mean()), 3) if shown.any() else None,
            human_flagged=int((verdicts(name)[human] >= 2).sum()),
            score_error=round(float(np.abs(scores[name] - scores[FULL]).mean()), 3),
            surprisal_error=round(float(np.abs(surprisal[name] - surprisal[FULL]).mean()), 3),
        )

    return {name: measured(name) for name in read}


def threshold_rise(margins: Floats, differences: Floats, rate: float) -> float:
    """What keeps the false alarms at `rate`, once each score has moved by one of `differences`.

    A hundred texts are too few to set such a threshold anew, but enough to show how scores move.
    """
    moved = (margins[:, None] + differences).ravel()
    before, after = (np.quantile(s, 1 - rate, method="inverted_cdf") for s in (margins, moved))
    return round(max(float(after - before), 0), 3)
