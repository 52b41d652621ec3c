"""Finds the sentence where machine-written text begins, on your own computer."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING

from seamline.detect.result import Candidate, Onset, Result, Sentence, Source, Span, Tampering
from seamline.errors import SeamlineError

if TYPE_CHECKING:
    from seamline.detect.detector import Detector

__version__ = "0.1.0"
__all__ = [
    "Candidate",
    "Onset",
    "Result",
    "SeamlineError",
    "Sentence",
    "Source",
    "Span",
    "Tampering",
    "check",
]


def check(text: str, model: str | None = None, quotations: bool = False) -> Result:
    """Check `text` with `model`: a profile's name or folder, by default the active profile.

    Block quotations are skipped as another's words, unless `quotations` is true.

    The profile is loaded on first use and kept. Raises `SeamlineError` for a text over the
    limit, and for a profile that is unknown or cannot be loaded.
    """
    from seamline.limits import require_within_limit
    from seamline.profiles.catalogue import locate

    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    require_within_limit(len(text))
    return _detector(locate(model).resolve()).check(text, quotations=quotations)


@functools.lru_cache(maxsize=2)
def _detector(folder: Path) -> "Detector":
    from seamline.detect.detector import Detector
    from seamline.profiles.profile import Profile

    return Detector(Profile(folder))
