"""Fits `fast` and `balanced`. Each slow stage is kept in the work folder, so a run can resume."""

import hashlib
import random
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch

from seamline import settings
from seamline.arrays import Floats
from seamline.backbones import hub
from seamline.backbones.causal import CausalSpec
from seamline.detect.ngram_heads import NgramHeads
from seamline.errors import SeamlineError
from seamline.features.views import EncoderView, PerplexityView
from seamline.limits import MIN_WORDS
from seamline.profiles.manifest import SHARED_FILES, Manifest
from seamline.storage import replacing
from seamline.text.document import count_words
from seamline.training import (
    calibration,
    corpus,
    encoder,
    encoder_graph,
    examples,
    feature_cache,
    heads,
    ngram_heads,
)
from seamline.training.corpus import Text
from seamline.training.heads import Reading
from seamline.training.recipe import Recipe

# Part of every cached file's name. Raise it when cleaning, examples or a view's rows change.
_CACHE_VERSION = 1
# One group in this many is kept from the views, for the heads that fuse them.
_HELD_OUT = 8
_DESCRIPTIONS = {
    "fast": "A small encoder and n-grams. Quick, and needs no download.",
    "balanced": "Adds a small perplexity model, downloaded once. More accurate.",
}


class Run:
    def __init__(self, corpus_folder: Path, work: Path, recipe: Recipe) -> None:
        self._work, self._recipe = work, recipe
        files = [corpus.split_file(corpus_folder, split) for split in ("train", "calibration")]
        self._hashes = {path.name: hub.sha256(path) for path in files}
        self._corpus = self._hashes[files[0].name]
        work.mkdir(parents=True, exist_ok=True)
        torch.set_num_threads(settings.threads())
        train, self._calibration = (
            corpus.read(path, self._cached("texts.json", self._hashes[path.name])) for path in files
        )
        self._seen = [text for text in train if text.fold(_HELD_OUT)]
        unseen = [text for text in train if not text.fold(_HELD_OUT)]
        self._held_out = examples.draw(unseen, recipe.held_out_texts, seed=2)
        self._human = _whole_human_texts(self._calibration, recipe.human_texts)
        drawn = examples.draw(self._calibration, 3 * recipe.generated_texts, seed=4)
        self._generated = [text for text in drawn if any(text.machine)][: recipe.generated_texts]

    def fit(self, out: Path, names: Sequence[str]) -> None:
        shared = dict(zip(SHARED_FILES, (*self._encoder(), self._ngrams()), strict=True))
        ngrams = NgramHeads.load(shared["ngrams.npz"])
        view = EncoderView(shared["encoder.onnx"], shared["tokenizer.json"])
        cache = self._cached("encoder-rows.sqlite", hub.sha256(shared["encoder.onnx"]))
        parts = {"Held out": self._held_out, "Human": self._human, "Generated": self._generated}
        encoded = {label: feature_cache.rows(view, t, cache, label) for label, t in parts.items()}
        for file, path in shared.items():
            with replacing(out / "fast" / file) as draft:
                shutil.copyfile(path, draft)

        for name in names:
            spec = self._spec() if name == "balanced" else None
            for_probe, rows = self._perplexity_rows(spec, parts) if spec else ([], {})
            held_out, human, generated = (
                [
                    Reading(*row)
                    for row in zip(t, encoded[k], rows.get(k, [None] * len(t)), strict=True)
                ]
                for k, t in parts.items()
            )
            fitted = heads.fit(held_out, for_probe, ngrams)
            calibrated, false_alarms = calibration.calibrate(
                fitted,
                ngrams,
                [reading.evidence(ngrams, fitted.probe) for reading in human],
                [reading.evidence(ngrams, fitted.probe) for reading in generated],
                self._calibration,
            )
            with replacing(out / name / "heads.npz") as draft:
                fitted.save(draft)
            files = {**shared, "heads.npz": out / name / "heads.npz"}
            hashes = {file: hub.sha256(path) for file, path in files.items()}
            Manifest(
                name=name,
                version=_digest(hashes, calibrated),
                description=_DESCRIPTIONS[name],
                perplexity_model=spec,
                shares=None if name == "fast" else "fast",
                files=hashes,
                calibration=calibrated,
                false_alarms=false_alarms,
                recipe={**asdict(self._recipe), "corpus": self._hashes},
            ).save(out / name)

    def _cached(self, name: str, *inputs: object) -> Path:
        return self._work / f"{_digest(_CACHE_VERSION, *inputs)}-{name}"

    def _encoder(self) -> tuple[Path, Path]:
        name, count = self._recipe.encoder, self._recipe.encoder_texts
        graph, tokenizer, checkpoint = (
            self._cached(file, self._corpus, name, count)
            for file in ("encoder.onnx", "tokenizer.json", "encoder.pt")
        )
        if not graph.exists():
            device = "cuda" if torch.cuda.is_available() else "cpu"
            network = encoder.fit(
                name, examples.draw(self._seen, count, seed=1), checkpoint, device
            )
            encoder.tokenizer_of(name).save(str(tokenizer), pretty=False)
            encoder_graph.write(network, graph)
        return graph, tokenizer

    def _ngrams(self) -> Path:
        path = self._cached("ngrams.npz", self._corpus)
        if not path.exists():
            with replacing(path) as draft:
                ngram_heads.fit(self._seen).save(draft)
        return path

    def _spec(self) -> CausalSpec:
        name = self._recipe.perplexity_model
        return CausalSpec(name, self._recipe.layers, hub.describe(name))

    def _perplexity_rows(
        self, spec: CausalSpec, parts: dict[str, list[Text]]
    ) -> tuple[list[tuple[Text, Floats]], dict[str, list[Floats]]]:
        view = PerplexityView(spec)
        cache = self._cached("perplexity-rows.sqlite", spec, view.model.device)
        texts = examples.draw(self._seen, self._recipe.probe_texts, seed=3)
        for_probe = list(zip(texts, feature_cache.rows(view, texts, cache, "Probe"), strict=True))
        return for_probe, {k: feature_cache.rows(view, t, cache, k) for k, t in parts.items()}


def _whole_human_texts(texts: Sequence[Text], count: int) -> list[Text]:
    joined = {" ".join(text.sentences): text for text in texts if not any(text.machine)}
    human = [text for whole, text in joined.items() if count_words(whole) >= MIN_WORDS]
    if not human:
        raise SeamlineError("bad_file", "The calibration split has no human texts.")
    random.Random(0).shuffle(human)
    return human[:count]


def _digest(*inputs: object) -> str:
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]
