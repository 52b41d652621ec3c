"""What a profile's fitted parts say of a text, before any threshold is applied."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from seamline.arrays import Floats
from seamline.backbones.runtimes import Runtime
from seamline.detect.decoder import Decoding
from seamline.features.columns import Rows
from seamline.features.views import View


@dataclass(frozen=True)
class Judgement:
    score: float
    """It rises with the evidence of machine text."""
    decoding: Decoding
    edited: float
    """The expected share of the words that a model reworded."""
    surprisal: Floats | None
    dimension: Floats | None
    source_logits: Callable[[], Floats]
    """For each family. They are only computed for a text that is flagged."""


class Judge(Protocol):
    """There is one for each format of profile."""

    def sentences(self, clean: list[str]) -> list[str]:
        """As the views are to read them."""

    def views(self, runtime: Runtime) -> list[View]: ...

    def __call__(self, sentences: Sequence[str], rows: Sequence[Rows]) -> Judgement:
        """`rows` are those of each view."""
