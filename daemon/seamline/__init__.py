"""Finds the sentence where machine-written text begins, on your own computer."""

import functools
import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from seamline.detect.result import (
    Candidate,
    FileResult,
    Onset,
    Result,
    Sentence,
    Source,
    Span,
    Tampering,
)
from seamline.errors import SeamlineError

if TYPE_CHECKING:
    from seamline.detect.detector import Detector

__version__ = "0.1.0"
__all__ = [
    "Candidate",
    "FileResult",
    "Onset",
    "Result",
    "SeamlineError",
    "Sentence",
    "Source",
    "Span",
    "Tampering",
    "check",
    "check_file",
]

_LOADING = threading.Lock()


def check(text: str, model: str | None = None, quotations: bool = False) -> Result:
    """Check `text` with `model`: a profile's name or folder, by default the active profile.

    Block quotations are skipped as another's words, unless `quotations` is true.

    The profile is loaded on first use and kept. Several threads may call this at once. Raises
    `SeamlineError` for a text over the limit, and for a profile that is unknown or cannot be
    loaded.
    """
    from seamline.limits import require_within_limit

    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    require_within_limit(len(text))
    return _detector(model).check(text, quotations=quotations)


def check_file(
    path: str | os.PathLike[str], model: str | None = None, quotations: bool = False
) -> FileResult:
    """Check one writer's document, as `check` does a text. The result has the text that was read.

    Raises `SeamlineError` too for a file that cannot be read, and for a zip, a table or a thread,
    since no one verdict is fair to several writers.
    """
    from seamline.submissions.gathering import one_document

    contents = one_document(Path(path))
    result = _detector(model).check(contents, quotations=quotations)
    return {"file": os.fspath(path), "text": contents.text, "notes": [*contents.notes], **result}


def _detector(model: str | None) -> "Detector":
    from seamline.profiles.catalogue import locate

    with _LOADING:
        return _loaded(locate(model).resolve())


@functools.lru_cache(maxsize=2)
def _loaded(folder: Path) -> "Detector":
    from seamline.detect.detector import Detector
    from seamline.profiles.profile import Profile

    return Detector(Profile(folder))
