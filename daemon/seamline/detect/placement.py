"""Puts a profile's views on a device, and moves them when it fails or its memory runs out."""

import contextlib
import logging
from collections.abc import Iterator, Sequence

import numpy as np

from seamline import settings
from seamline.backbones import runtimes
from seamline.backbones.runtimes import Runtime
from seamline.detect.judgement import Judge
from seamline.errors import SeamlineError, summary
from seamline.features.columns import Rows, columns
from seamline.features.views import Tokens, View
from seamline.profiles.profile import Profile

_log = logging.getLogger(__name__)


class DeviceError(RuntimeError):
    """A runtime failed, and there is another to try."""


class Placement:
    def __init__(self, profile: Profile, judge: Judge, order: Sequence[Runtime] = ()) -> None:
        self._profile, self._judge = profile, judge
        self._first, *self._fallbacks = order or by_the_settings(profile)
        self.runtime = self._first
        self.views: list[View] = []
        self.notice: str | None = None
        """What to tell the user, if this is not the runtime that was wanted."""
        self.load()

    def load(self) -> None:
        while not self.views:
            if self.notice:
                runtimes.release(self._first)
            try:
                self.views = self._open(self.runtime)
            except DeviceError as error:
                self.give_up(self.runtime, error)

    def give_up(self, failed: Runtime, error: RuntimeError) -> None:
        """Have `load` take another runtime, or raise `error` if that would not help."""
        if not isinstance(error, DeviceError):
            raise error
        # Another check may have run into the same wall, and have moved the views already.
        if failed != self.runtime:
            return
        if runtimes.is_out_of_memory(error):
            cause = f"Memory ran out on {failed}"
        else:
            # Fewer bits would not help, and after some errors the device refuses all work.
            cause, self._fallbacks = f"An error came up on {failed} ({error})", self._fallbacks[-1:]
        self.runtime, self.views = self._fallbacks.pop(0), []
        self.notice = f"{cause}, so `{self._profile.manifest.name}` runs on {self.runtime}."
        _log.warning(self.notice)

    def _open(self, runtime: Runtime) -> list[View]:
        with _blaming_the_device() if self._fallbacks else contextlib.nullcontext():
            if runtime.device != "cpu":
                runtimes.require(runtime)
            views = self._judge.views(runtime)
        return [*map(_GuardedView, views)] if self._fallbacks else views


class _GuardedView:
    def __init__(self, view: View) -> None:
        self._view, self.name, self.reach = view, view.name, view.reach

    def tokenize(self, sentences: Sequence[str]) -> list[list[int]]:
        return self._view.tokenize(sentences)

    def read(self, window: Tokens) -> Rows:
        with _blaming_the_device():
            rows = self._view.read(window)
        # Half precision overflows, and a faulty kernel goes wrong, without any error.
        if any(np.isnan(part).any() for part in columns(rows).values() or [rows]):
            raise DeviceError("its results were not numbers")
        return rows


@contextlib.contextmanager
def _blaming_the_device() -> Iterator[None]:
    try:
        yield
    except SeamlineError:
        raise
    except Exception as error:
        # bitsandbytes raises a plain Exception, and torch anything from TypeError to OSError.
        raise DeviceError(summary(error)) from error


def by_the_settings(profile: Profile) -> list[Runtime]:
    manifest = profile.manifest
    if manifest.perplexity_model:
        return runtimes.chosen(manifest.name, manifest.offered)
    # Waking a GPU takes as long as a hundred checks by the encoder alone, so it must be asked for.
    return [Runtime("cuda"), Runtime()] if settings.device() == "cuda" else [Runtime()]
