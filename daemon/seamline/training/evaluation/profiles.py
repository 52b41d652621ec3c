"""A profile in the evaluation: as it ships, and with its heads fitted anew for the transfers."""

import functools
import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seamline.arrays import Floats, Ints
from seamline.backbones import hub
from seamline.detect.detector import Detector
from seamline.features.views import EncoderView
from seamline.profiles.profile import Profile
from seamline.training import corpus, feature_cache, heads, material
from seamline.training.calibration import DOUBT_RATE
from seamline.training.corpus import Text
from seamline.training.evaluation import cases
from seamline.training.evaluation.cases import NONE, Case
from seamline.training.evaluation.method import Method, Task
from seamline.training.evaluation.study import Study, texts_of
from seamline.training.heads import Reading

# A larger perplexity model than this takes hours to read the transfers' texts on a CPU.
_QUICK_BYTES = 600_000_000


@dataclass(frozen=True)
class Answers:
    """For each case. A probability that was not given is NaN."""

    onsets: Ints
    onset_probability: Floats
    probability: Floats


def checked(profile: Profile, study: Study, test: Sequence[Case]) -> Answers:
    """Each text goes through an ordinary check. The guess under weak evidence counts."""
    detector = Detector(profile)

    def answer(text: Text) -> Floats:
        written, starts = text.sentences[0], json.loads(text.sentences[1])
        result = detector.check(written)
        probability = np.nan if result["probability"] is None else result["probability"]
        if not (onset := result["onset"]):
            return np.array([NONE, np.nan, probability])
        nearest = np.abs(np.array(starts) - onset["start"]).argmin()
        return np.array([nearest, onset["probability"], probability])

    asked = [Text([case.written, json.dumps(case.starts)], [], "", "", "") for case in test]
    manifest, runtime = profile.manifest, detector.placement.runtime
    cache = study.place("checks.sqlite", manifest.version, runtime)
    onsets, *probabilities = np.array(feature_cache.values(answer, asked, cache, manifest.name)).T
    return Answers(onsets.astype(int), *probabilities)


def refitted(profile: Profile, title: str) -> Method:
    spec = profile.manifest.perplexity_model
    slow = spec is not None and spec.size > _QUICK_BYTES
    return Method(title, _Refit(profile), slow=slow, identity=profile.manifest.version)


class _Refit:
    """The probes and the fusion are fitted anew. The encoder and the n-grams stay as they are."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._unseen = functools.cache(self._draw_unseen)

    def __call__(self, task: Task) -> Ints:
        study, ngrams = task.study, self._profile.ngram_heads
        unseen = [text for text in self._unseen(study) if task.keep(text)]
        groups = {text.group for text in unseen}
        rest = self._read(study, [text for text in task.train if text.group not in groups])
        for_probes = [(r.text, r.perplexity) for r in rest if r.perplexity is not None]
        fitted, evidence = heads.held_out_evidence(self._read(study, unseen), for_probes, ngrams)
        fusion = heads.fit_fusion(evidence, unseen, ngrams)
        human = [e for e, text in zip(evidence, unseen, strict=True) if not any(text.machine)]
        threshold = np.quantile([fusion.judge(e, ngrams)[0] for e in human], 1 - DOUBT_RATE)
        judged = [
            fusion.judge(reading.evidence(ngrams, fitted), ngrams)
            for reading in self._read(study, task.test)
        ]
        return np.array([found.onset if score > threshold else NONE for score, found in judged])

    def _draw_unseen(self, study: Study) -> list[Text]:
        """The fusion must learn from texts that the encoder has not."""
        file = corpus.split_file(study.data, "train")
        if hub.sha256(file) not in self._profile.manifest.recipe["corpus"].values():
            return texts_of(study.sample)
        held_out = material.part(study.split("train"), held_out=True)
        return texts_of(cases.draw(held_out, len(study.sample) // 3, seed=2))

    def _read(self, study: Study, texts: Sequence[Text]) -> list[Reading]:
        profile, manifest = self._profile, self._profile.manifest
        files = profile.file("encoder.onnx"), profile.file("tokenizer.json")
        view = EncoderView(*files, manifest.topology)
        cache = study.place("encoded.sqlite", manifest.files["encoder.onnx"], manifest.topology)
        encoded = feature_cache.rows(view, texts, cache, manifest.name)
        if not manifest.perplexity_model:
            return [Reading(*pair) for pair in zip(texts, encoded, strict=True)]
        read = study.perplexity_rows(manifest.perplexity_model, texts)
        return [Reading(*parts) for parts in zip(texts, encoded, read, strict=True)]
