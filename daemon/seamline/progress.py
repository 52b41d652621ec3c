"""Progress bars, on standard error."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import NoReturn, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def track(
    items: Iterable[Item], label: str, total: int | None = None, done: int = 0
) -> Iterable[Item]:
    # A log file gets a line now and then instead of a moving bar.
    interval = 0.1 if sys.stderr.isatty() else 30
    return tqdm(items, desc=label, total=total, initial=done, mininterval=interval, maxinterval=30)


@contextlib.contextmanager
def download_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield what to tell the bytes so far and in all. The bar appears when it is first told."""
    with contextlib.ExitStack() as stack:
        bars: list[tqdm[NoReturn]] = []

        def watch(done: int, total: int) -> None:
            if not bars:
                interval = 0.1 if sys.stderr.isatty() else 5
                bar = tqdm(desc=label, total=total, unit="B", unit_scale=True, mininterval=interval)
                bars.append(stack.enter_context(bar))
            bars[0].update(done - bars[0].n)

        yield watch
