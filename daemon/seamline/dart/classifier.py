"""A user's own classifier from the gaps to an origin, for one rephraser and one parser.

Its training examples are stored. Fitting on them takes milliseconds, and needs no pickle.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from seamline import settings
from seamline.dart import records
from seamline.errors import SeamlineError

FORMAT = 1
Kind = Literal["tree", "svm"]
KINDS: tuple[Kind, ...] = ("tree", "svm")
ORIGIN_FAMILIES = {
    "GPT-3.5": "openai",
    "GPT-4o": "openai",
    "Llama 3 70B": "llama",
    "Gemini 1.5 Flash": "gemini",
}
"""The family by which the ordinary check knows each model."""

Rows = Sequence[Sequence[float]]


def fitted(kind: Kind, rows: Rows, origins: Sequence[str]) -> Any:
    if kind == "tree":
        return DecisionTreeClassifier(max_depth=5, random_state=0).fit(rows, origins)
    return make_pipeline(StandardScaler(), SVC()).fit(rows, origins)


@dataclass(frozen=True)
class Classifier:
    rephraser: str
    parser: str
    kind: Kind
    gaps: list[list[float]]
    origins: list[str]
    accuracy: float
    """The share of calibration texts whose origin it predicted correctly."""

    @classmethod
    def of(cls, rephraser: str, parser: str) -> "Classifier | None":
        path = _path(rephraser, parser)
        try:
            found = records.read(path, cls, FORMAT)
            found.origin([0] * 4)
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as error:
            message = f"{path} cannot be used ({error}). `seamline train --deep` fits it anew."
            raise SeamlineError("model_unavailable", message) from error
        return found

    def save(self) -> Path:
        path = _path(self.rephraser, self.parser)
        records.write(path, self, FORMAT, indent=None)
        return path

    def origin(self, gaps: Sequence[float]) -> str:
        return str(self._model.predict([gaps])[0])

    @cached_property
    def _model(self) -> Any:
        return fitted(self.kind, self.gaps, self.origins)


def _path(rephraser: str, parser: str) -> Path:
    pair = hashlib.sha256(json.dumps([rephraser, parser]).encode()).hexdigest()[:16]
    return settings.config_folder() / f"deep-classifier-{pair}.json"
