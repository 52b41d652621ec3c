"""A profile's manifest.json."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from seamline.backbones.causal import CausalSpec
from seamline.detect.calibration import Calibration
from seamline.errors import SeamlineError
from seamline.storage import write_text

FORMAT = 2
SHARED_FILES = ("encoder.onnx", "tokenizer.json", "ngrams.npz")


@dataclass(frozen=True)
class FalseAlarms:
    flagged: int
    texts: int
    measured_on: str

    @property
    def rate(self) -> float:
        return self.flagged / self.texts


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

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        path = folder / "manifest.json"
        try:
            stored = json.loads(path.read_bytes())
            if not isinstance(stored, dict) or stored.get("format") != FORMAT:
                raise ValueError(
                    f"it is not in format {FORMAT}, so another version of Seamline made it"
                )
            return _ADAPTER.validate_python(stored)
        except (OSError, ValueError) as error:
            raise SeamlineError("model_unavailable", f"{path} cannot be used: {error}") from error

    def path(self, folder: Path, file: str) -> Path:
        shared = self.shares and file in SHARED_FILES
        return (folder.resolve().parent / str(self.shares) if shared else folder.resolve()) / file

    def save(self, folder: Path) -> None:
        stored = {"format": FORMAT, **asdict(self)}
        write_text(folder / "manifest.json", json.dumps(stored, indent=2) + "\n")


_ADAPTER = TypeAdapter(Manifest)
