"""Fuses the views: sentence scores for the decoder, one score for the text, and one a family."""

from collections.abc import Sequence

import numpy as np

from seamline.backbones.runtimes import Runtime
from seamline.detect.format2.decoder import decode
from seamline.detect.format2.evidence import SURPRISAL, TOPOLOGY, Evidence, Probes
from seamline.detect.format2.views import PlainEncoderView, WholeModelView
from seamline.detect.judgement import Judgement
from seamline.detect.source import SourceHead, family_scores
from seamline.detect.trees import Trees
from seamline.features.columns import Rows
from seamline.features.network import Network
from seamline.features.ngram_heads import NgramHeads
from seamline.features.views import View
from seamline.profiles.profile import Profile


class Format2Judge:
    def __init__(self, profile: Profile) -> None:
        self._profile, self._probes = profile, None
        self._ngrams = NgramHeads.load(profile.file("ngrams.npz"))
        with np.load(profile.file("heads.npz")) as file:
            if "probe.mean" in file:
                names = "probe", "family_probe"
                self._probes = Probes(*(Network.from_arrays(file, name) for name in names))
            self._fusion = Network.from_arrays(file, "fusion")
            self._verdict = Network.from_arrays(file, "verdict")
            self._trees = Trees.from_arrays(file, "trees")
            self._source = SourceHead(file["source.weights"], file["source.biases"])

    def sentences(self, clean: list[str]) -> list[str]:
        return clean

    def views(self, runtime: Runtime) -> list[View]:
        manifest = self._profile.manifest
        files = self._profile.file("encoder.onnx"), self._profile.file("tokenizer.json")
        views: list[View] = [PlainEncoderView(*files, manifest.topology, runtime.device)]
        if manifest.perplexity_model:
            views.append(WholeModelView(manifest.perplexity_model, runtime))
        return views

    def __call__(self, sentences: Sequence[str], rows: Sequence[Rows]) -> Judgement:
        perplexity = rows[1] if len(rows) > 1 else None
        evidence = Evidence.gather(sentences, self._ngrams, rows[0], perplexity, self._probes)
        decoding = decode(self._fusion(evidence.sentence_features()))
        row = np.concatenate(evidence.text_features(decoding, self._ngrams))[None]
        words, measures = evidence.words * decoding.labels, evidence.measures
        families = list(evidence.families.values())
        return Judgement(
            float(self._verdict(row)[0, 0] + self._trees(row)[0]),
            decoding,
            edited=0,
            surprisal=measures[SURPRISAL][:, 0] if SURPRISAL in measures else None,
            dimension=np.expm1(measures[TOPOLOGY][:, 0]) if TOPOLOGY in measures else None,
            source_logits=lambda: self._source.logits(
                family_scores(sentences, decoding.labels, self._ngrams, families), words.sum()
            ),
        )
