"""The fitted views, through which later stages see an example."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from seamline.backbones.causal import CausalSpec
from seamline.backbones.runtimes import Runtime
from seamline.detect.evidence import Evidence
from seamline.detect.heads import Heads
from seamline.features.columns import TOPOLOGY
from seamline.features.ngram_heads import NgramHeads
from seamline.features.probe import Probe
from seamline.profiles.manifest import SHARED_FILES
from seamline.profiles.profile import Profile
from seamline.training import extract
from seamline.training.corpus import Text
from seamline.training.tagger import Seen


@dataclass(frozen=True)
class Perplexity:
    spec: CausalSpec
    runtime: Runtime
    probe: Probe
    """It has not seen the examples that the tagger is fitted on."""
    shipped: Probe
    """The same, once it has learnt from those too."""
    agreement: float | None = None
    """The early exit's correlation with the whole model's surprisal."""


@dataclass(frozen=True)
class Views:
    work: Path
    files: dict[str, Path]
    """The files that profiles share."""
    ngrams: NgramHeads
    perplexity: Perplexity | None = None
    """Without it these are the views of `fast`, which has no topology either."""

    @classmethod
    def of(cls, profile: Profile, work: Path) -> "Views":
        """A probe of format 2 is of no use to later stages, and is left out."""
        files = {name: profile.file(name) for name in SHARED_FILES}
        spec, perplexity = profile.manifest.perplexity_model, None
        if spec and profile.manifest.format > 2:
            probe = Heads.load(profile.file("heads.npz")).probe
            assert probe
            perplexity = Perplexity(spec, extract.for_fitting(spec), probe, probe)
        return cls(work, files, NgramHeads.load(files["ngrams.npz"]), perplexity)

    def see(self, texts: Sequence[Text], label: str) -> list[Seen]:
        encoder = self.files["encoder.onnx"], self.files["tokenizer.json"]
        encoded = zip(texts, extract.encoded(*encoder, texts, self.work, label), strict=True)
        if not (model := self.perplexity):
            return [
                (text, Evidence.gather(text.sentences, self.ngrams, rows).without([TOPOLOGY]))
                for text, rows in encoded
            ]
        read = extract.states(model.spec, model.runtime, texts, self.work, label)
        probed = (model.probe.read(states.tokens, [*states.lengths]) for states in read)
        return [
            (text, Evidence.gather(text.sentences, self.ngrams, rows, more))
            for (text, rows), more in zip(encoded, probed, strict=True)
        ]

    def as_shipped(self) -> "Views":
        model = self.perplexity
        return replace(self, perplexity=model and replace(model, probe=model.shipped))

    def on(self, runtime: Runtime) -> "Views":
        model = self.perplexity
        return replace(self, perplexity=model and replace(model, runtime=runtime))
