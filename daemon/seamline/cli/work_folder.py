"""Where training and evaluation keep what lets a stopped run go on."""

import sys
from pathlib import Path

from seamline import settings


def announced(chosen: Path | None) -> Path:
    work = chosen or settings.cache_folder() / "training"
    print(f"Work is kept in {work}. If this stops, run it again to go on.", file=sys.stderr)
    return work
