"""Progress bars, on standard error."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def track(
    items: Iterable[Item], label: str, total: int | None = None, done: int = 0
) -> Iterable[Item]:
    # A log file gets a line now and then instead of a moving bar.
    interval = 0.1 if sys.stderr.isatty() else 30
    return tqdm(items, desc=label, total=total, initial=done, mininterval=interval, maxinterval=30)
