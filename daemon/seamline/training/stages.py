"""The slow stages of training. Each is kept in the work folder, so that a run can resume."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import torch

from seamline import settings
from seamline.arrays import Floats
from seamline.backbones import causal, hub
from seamline.backbones.causal import CausalSpec
from seamline.backbones.runtimes import Runtime
from seamline.detect.ngram_heads import NgramHeads
from seamline.features.views import TOPOLOGY_COLUMNS, EncoderView, PerplexityView
from seamline.profiles.manifest import SHARED_FILES
from seamline.profiles.profile import Profile
from seamline.storage import replacing
from seamline.training import (
    corpus,
    curriculum,
    encoder,
    encoder_graph,
    feature_cache,
    fine_tuning,
    ngram_heads,
    precisions,
    probes,
    prose,
)
from seamline.training.corpus import Text
from seamline.training.encoder import Lesson
from seamline.training.heads import Reading
from seamline.training.material import Material
from seamline.training.recipe import Recipe


class Stages:
    def __init__(
        self,
        folder: Path,
        packages: Path | None,
        work: Path,
        recipe: Recipe,
        base: Profile | None = None,
    ) -> None:
        """With a `base`, its encoder and n-grams are taken as they are."""
        self._work, self.recipe = work, recipe
        files = {split: corpus.split_file(folder, split) for split in ("train", "calibration")}
        self.inputs = {path.name: hub.sha256(path) for path in files.values()}
        """A hash of each thing that is read."""
        work.mkdir(parents=True, exist_ok=True)
        torch.set_num_threads(settings.threads())
        texts = [
            corpus.read(path, split, self._cached(f"{split}.json", self.inputs[path.name]))
            for split, path in files.items()
        ]
        for split in ("train", "calibration"):
            records = list(prose.records(packages, split)) if packages else []
            name = f"prose for {split}"
            self.inputs[name] = feature_cache.digest(records)
            cache = self._cached("texts.json", self.inputs[name])
            texts.append(corpus.texts_of(records, name, cache))
        self._corpus = self.inputs[files["train"].name]
        self._data = self._corpus, self.inputs["prose for train"]
        self.material, self.base = Material(recipe, *texts), base
        if base:
            self.encoder, self.tokenizer, self.ngrams_file = map(base.file, SHARED_FILES)
            self.hard = []

    @cached_property
    def tokenizer(self) -> Path:
        path = self._cached("tokenizer.json", self.recipe.encoder)
        if not path.exists():
            with replacing(path) as draft:
                encoder.tokenizer_of(self.recipe.encoder).save(str(draft), pretty=False)
        return path

    @cached_property
    def _first_round(self) -> Path:
        path = self._cached(
            "first.onnx", self._corpus, self.recipe.encoder, self.recipe.encoder_texts
        )
        if not path.exists():
            self._fine_tune([*map(Lesson, self.material.first_round())], path)
        return path

    @cached_property
    def hard(self) -> list[Text]:
        """Human texts that the encoder got wrong after its first round, the worst first."""
        texts, view = self.material.to_mine(), EncoderView(self._first_round, self.tokenizer)
        cache = self._cached("mining-rows.sqlite", self._first_round.name)
        rows = feature_cache.rows(view, texts, cache, "Mining")
        return curriculum.hardest(texts, rows, len(texts) // 4)

    @cached_property
    def encoder(self) -> Path:
        recipe = self.recipe
        counts = recipe.encoder_texts, recipe.second_round_texts, recipe.probe_texts
        path = self._cached("encoder.onnx", self._data, recipe.encoder, self.spec, counts)
        if not path.exists():
            plain = [*self.hard, *self.material.second_round()]
            taught = curriculum.taught(self._read(self.material.for_teacher(), "Teacher"))
            start = self._first_round.with_suffix(".pt")
            self._fine_tune([*taught, *map(Lesson, plain)], path, start)
        return path

    def _fine_tune(self, lessons: Sequence[Lesson], graph: Path, start: Path | None = None) -> None:
        checkpoint, device = graph.with_suffix(".pt"), fine_tuning.device()
        encoder_graph.write(
            encoder.fit(self.recipe.encoder, lessons, checkpoint, device, start), graph
        )

    @cached_property
    def ngrams_file(self) -> Path:
        path = self._cached("ngrams.npz", self._data)
        if not path.exists():
            with replacing(path) as draft:
                ngram_heads.fit(self.material.seen + self.material.seen_prose).save(draft)
        return path

    @cached_property
    def ngrams(self) -> NgramHeads:
        return NgramHeads.load(self.ngrams_file)

    @cached_property
    def spec(self) -> CausalSpec:
        return causal.describe(self.recipe.perplexity_model)

    @cached_property
    def runtimes(self) -> dict[str, Runtime]:
        return precisions.runnable(self.spec)

    @cached_property
    def fitted_in(self) -> str:
        return precisions.for_fitting(self.runtimes).precision

    @cached_property
    def for_probes(self) -> probes.Read:
        return self._read(self.material.for_probes(self.hard), "Probes")

    def readings(
        self, texts: Sequence[Text], label: str, whole: bool, precision: str | None = None
    ) -> list[Reading]:
        """With every view if `whole`, and otherwise with those of `fast`."""
        encoded = self.encoder_rows(texts, label)
        if not whole:
            cut = [rows[:, : TOPOLOGY_COLUMNS.start] for rows in encoded]
            return [Reading(*pair) for pair in zip(texts, cut, strict=True)]
        read = zip(self._read(texts, label, precision), encoded, strict=True)
        return [Reading(text, rows, perplexity) for (text, perplexity), rows in read]

    def encoder_rows(self, texts: Sequence[Text], label: str) -> list[Floats]:
        cache = self._cached("encoder-rows.sqlite", hub.sha256(self.encoder))
        return feature_cache.rows(self._encoder_view, texts, cache, label)

    @cached_property
    def _encoder_view(self) -> EncoderView:
        return EncoderView(self.encoder, self.tokenizer, topology=True)

    def _read(self, texts: Sequence[Text], label: str, precision: str | None = None) -> probes.Read:
        runtime = self.runtimes[precision or self.fitted_in]
        cache = self._cached("perplexity-rows.sqlite", self.spec, runtime)
        rows = feature_cache.rows(PerplexityView(self.spec, runtime), texts, cache, label)
        return list(zip(texts, rows, strict=True))

    def _cached(self, name: str, *inputs: object) -> Path:
        return feature_cache.place(self._work, name, *inputs)
