"""Takes a text from its views through the tagger and the decoder to a score."""

from collections.abc import Sequence

import numpy as np

from seamline.backbones.runtimes import Runtime
from seamline.detect.evidence import Evidence
from seamline.detect.heads import Heads, edited_share
from seamline.detect.judgement import Judgement
from seamline.features import capitals
from seamline.features.columns import SURPRISAL, TOPOLOGY, Rows
from seamline.features.encoder import EncoderView
from seamline.features.ngram_heads import NgramHeads
from seamline.features.probe import ProbeView
from seamline.features.views import View
from seamline.profiles.profile import Profile


class ProfileJudge:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self.ngrams = NgramHeads.load(profile.file("ngrams.npz"))
        self.heads = Heads.load(profile.file("heads.npz"))

    def sentences(self, clean: list[str]) -> list[str]:
        return [capitals.lowered(sentence) for sentence in clean]

    def views(self, runtime: Runtime) -> list[View]:
        manifest = self._profile.manifest
        files = self._profile.file("encoder.onnx"), self._profile.file("tokenizer.json")
        views: list[View] = [EncoderView(*files, manifest.topology, runtime.device)]
        if manifest.perplexity_model and self.heads.probe:
            views.append(ProbeView(manifest.perplexity_model, runtime, self.heads.probe))
        return views

    def __call__(self, sentences: Sequence[str], rows: Sequence[Rows]) -> Judgement:
        evidence = Evidence.gather(sentences, self.ngrams, *rows)
        score, decoding = self.heads.scorer(evidence, self.ngrams)
        log_dimension = evidence.columns.get(f"{TOPOLOGY}.PHD")
        return Judgement(
            score,
            decoding,
            edited_share(evidence, decoding),
            evidence.columns.get(f"{SURPRISAL}.mean"),
            None if log_dimension is None else np.expm1(log_dimension),
            lambda: self.heads.source.logits(
                evidence.family_scores(decoding.labels, self.ngrams),
                int(evidence.words[decoding.labels].sum()),
            ),
        )
