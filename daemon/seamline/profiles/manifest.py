"""A profile's manifest.json."""

import json
import math
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from seamline.backbones.causal import CausalSpec
from seamline.errors import SeamlineError
from seamline.profiles.calibration import Calibration
from seamline.storage import write_text

FORMAT = 3
_READABLE = (2, 3)
SHARED_FILES = ("encoder.onnx", "tokenizer.json", "ngrams.npz")


@dataclass(frozen=True)
class FalseAlarms:
    flagged: int
    texts: int
    measured_on: str
    words: int | None = None
    """About how long the texts were, if they were of one length."""

    @property
    def rate(self) -> float:
        """A count of none is taken as one, since no sample can show that it never happens."""
        return max(self.flagged, 1) / self.texts


@dataclass(frozen=True)
class Misses:
    """Of texts that hold machine text of one kind."""

    texts: int
    not_flagged: int
    cleared: int
    """Those of them that got the verdict `human`."""


@dataclass(frozen=True)
class Precision:
    """How one precision of the perplexity model compared with full precision."""

    offered: bool
    threshold_rise: float
    """What it needs to keep the false alarms as rare as they are where the profile was fitted."""
    texts: int
    same_verdict: float
    same_onset: float | None
    human_flagged: int
    score_error: float
    """The mean distance of a text's score from full precision's, in log-odds."""
    surprisal_error: float
    """The same for a sentence's mean surprisal, in nats."""


@dataclass(frozen=True)
class Manifest:
    name: str
    version: str
    description: str
    perplexity_model: CausalSpec | None
    topology: bool
    shares: str | None
    """The profile beside this one that holds the encoder and the n-grams, if this does not."""
    files: dict[Annotated[str, Field(pattern=r"^\w+\.\w+$")], str]
    """The SHA-256 of each file, shared ones too: heads only hold for what they were fitted on."""
    calibration: Calibration
    false_alarms: FalseAlarms
    recipe: dict[str, Any]
    precisions: dict[str, Precision] = field(default_factory=dict)
    false_alarms_by_length: list[FalseAlarms] = field(default_factory=list)
    misses: dict[str, Misses] = field(default_factory=dict)
    surprisal_agreement: float | None = None
    """The correlation of a sentence's surprisal from the early exit with the whole model's."""
    format: int = FORMAT

    def false_alarms_at(self, words: int) -> FalseAlarms:
        """The count on texts whose length is nearest."""
        return min(
            self.false_alarms_by_length,
            key=lambda count: abs(math.log((count.words or 1) / max(words, 1))),
            default=self.false_alarms,
        )

    @property
    def offered(self) -> list[str]:
        return [name for name, found in self.precisions.items() if found.offered]

    def threshold_rise(self, precision: str) -> float:
        return self.precisions[precision].threshold_rise if precision in self.precisions else 0

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        path = folder / "manifest.json"
        try:
            stored = json.loads(path.read_bytes())
            if not isinstance(stored, dict) or stored.get("format") not in _READABLE:
                raise ValueError(
                    "it is not in format 2 or 3, so another version of Seamline made it"
                )
            return _ADAPTER.validate_python(stored)
        except (OSError, ValueError) as error:
            raise SeamlineError("model_unavailable", f"{path} cannot be used: {error}") from error

    def path(self, folder: Path, file: str) -> Path:
        shared = self.shares and file in SHARED_FILES
        return (folder.resolve().parent / str(self.shares) if shared else folder.resolve()) / file

    def save(self, folder: Path) -> None:
        stored = {"format": self.format, **asdict(self)}
        write_text(folder / "manifest.json", json.dumps(stored, indent=2) + "\n")


_ADAPTER = TypeAdapter(Manifest)
