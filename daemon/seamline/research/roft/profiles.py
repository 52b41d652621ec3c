"""A profile in the evaluation: as it ships, and with its tagger fitted anew for the transfers."""

import functools
import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seamline.arrays import Floats, Ints
from seamline.backbones.checksums import sha256
from seamline.detect.detector import Detector
from seamline.profiles.profile import Profile
from seamline.research.roft import cases
from seamline.research.roft.cases import NONE, Case
from seamline.research.roft.method import Method, Task
from seamline.research.roft.study import Study, texts_of
from seamline.training import cache, corpus, sample, tagger
from seamline.training.calibrate import DOUBT_RATE, Scored
from seamline.training.corpus import Text
from seamline.training.views import Views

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
    store = study.place("checks.sqlite", manifest.version, runtime)
    onsets, *probabilities = np.array(cache.values(answer, asked, store, manifest.name)).T
    return Answers(onsets.astype(int), *probabilities)


def refitted(profile: Profile, title: str) -> Method:
    spec = profile.manifest.perplexity_model
    slow = spec is not None and spec.size > _QUICK_BYTES
    return Method(title, _Refit(profile), slow=slow, identity=profile.manifest.version)


class _Refit:
    """The tagger and the verdict are fitted anew. The views stay as they are."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._unseen = functools.cache(self._draw_unseen)

    def __call__(self, task: Task) -> Ints:
        views = Views.of(self._profile, task.study.work)
        unseen = [text for text in self._unseen(task.study) if task.keep(text)]
        seen = views.see(unseen, self._profile.manifest.name)
        scorer = tagger.fit(seen, views.ngrams)
        human = Scored.of([pair for pair in seen if not any(pair[0].machine)], scorer, views.ngrams)
        threshold = np.quantile(human.scores, 1 - DOUBT_RATE)
        test = Scored.of(views.see(task.test, "Test"), scorer, views.ngrams)
        return np.where(test.scores > threshold, [found.onset for found in test.decodings], NONE)

    def _draw_unseen(self, study: Study) -> list[Text]:
        """The tagger must learn from texts that the views have not."""
        file = corpus.split_file(study.data, "train")
        if sha256(file) not in self._profile.manifest.recipe["corpus"].values():
            return texts_of(study.sample)
        held_out = sample.divide(study.split("train")).tagger
        return texts_of(cases.draw(held_out, len(study.sample) // 3, seed=2))
