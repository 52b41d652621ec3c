"""The texts of one evaluation, and the place where its features are kept."""

import contextlib
import functools
import random
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from seamline.arrays import Floats
from seamline.backbones import causal
from seamline.backbones.causal import CausalSpec
from seamline.backbones.checksums import sha256
from seamline.detect.format2.views import WholeModelView
from seamline.errors import SeamlineError
from seamline.features import surprisal
from seamline.features.views import View, read_whole
from seamline.research.roft import cases
from seamline.research.roft.cases import Case
from seamline.training import cache, corpus, extract, roft
from seamline.training.corpus import Text

_FEWEST_TEXTS = 20


class Study:
    def __init__(self, data: Path, test: Path | None, work: Path, texts: int) -> None:
        """`data` is a corpus or a RoFT CSV. Without `test`, its own test split is scored."""
        self.data, self._test, self.work, self._texts = data, test, work, texts
        self._published = corpus.is_csv(data)
        self._views: dict[str, View] = {}
        self.describe = functools.cache(causal.describe)
        work.mkdir(parents=True, exist_ok=True)

    def inputs(self) -> dict[str, object]:
        """What the figures depend on, other than the method."""
        files = [self._test] if self._test else []
        for split in ("train", "test"):
            # A profile that is scored on a file of texts needs no corpus at all.
            with contextlib.suppress(SeamlineError):
                files.append(corpus.split_file(self.data, split))
        return {
            "test": (self._test or self.data).name,
            "files": sorted({sha256(file) for file in files}),
            "texts": self._texts,
        }

    @cached_property
    def sample(self) -> list[Case]:
        """What every method is fitted on."""
        if self._published:
            rows = [*roft.records(self.data, "train"), *roft.records(self.data, "calibration")]
            distinct = list({tuple(c.text.sentences): c for c in cases.of_records(rows)}.values())
            found = random.Random(0).sample(distinct, min(self._texts, len(distinct)))
        else:
            found = cases.draw(self.split("train"), self._texts, seed=0)
        if len(found) < _FEWEST_TEXTS or len({case.text.onset for case in found}) < 2:
            raise SeamlineError(
                "bad_file",
                f"{self.data} gives {len(found)} ten-sentence texts to fit on. It takes at least "
                f"{_FEWEST_TEXTS}, and more than one onset among them.",
            )
        return found

    @cached_property
    def test(self) -> list[Case]:
        return cases.read(self._test) if self._test else self.transfer_test

    @cached_property
    def transfer_test(self) -> list[Case]:
        """From the test split, with enough texts to score each large domain and generator."""
        if self._published:
            return cases.of_records(roft.records(self.data, "test"))
        if found := cases.draw(self.split("test"), self._texts // 3, seed=1):
            return found
        raise SeamlineError("bad_file", f"The test split of {self.data} has no ten-sentence text.")

    def split(self, name: str) -> list[Text]:
        path = corpus.split_file(self.data, name)
        return corpus.read(path, name, self.work)

    def place(self, name: str, *inputs: object) -> Path:
        return cache.place(self.work, name, *inputs)

    def perplexity(self, spec: CausalSpec) -> tuple[View, Path]:
        """The whole model's view, and where its rows are kept. One model is held at a time."""
        runtime = extract.for_fitting(spec)
        store = self.place("surprisal.sqlite", spec, runtime, surprisal)
        if store.name not in self._views:
            self._views.clear()
            self._views[store.name] = WholeModelView(spec, runtime)
        return self._views[store.name], store

    def perplexity_rows(self, spec: CausalSpec, texts: Sequence[Text]) -> list[Floats]:
        """A row of `surprisal.NAMES` for each sentence."""
        (view, store), width = self.perplexity(spec), len(surprisal.NAMES)
        found = cache.values(
            lambda text: read_whole(view, text.sentences)[:, :width], texts, store, spec.name
        )
        return [values.reshape(-1, width) for values in found]


def texts_of(found: Sequence[Case]) -> list[Text]:
    return [case.text for case in found]
