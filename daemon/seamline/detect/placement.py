"""Puts a profile's views on a device, and moves them when its memory runs out."""

import logging
from collections.abc import Sequence

from seamline import settings
from seamline.backbones import runtimes
from seamline.backbones.runtimes import Runtime
from seamline.detect.judgement import Judge
from seamline.features.views import View
from seamline.profiles.profile import Profile

_log = logging.getLogger(__name__)


class Placement:
    def __init__(self, profile: Profile, judge: Judge, order: Sequence[Runtime] = ()) -> None:
        self._profile, self._judge = profile, judge
        self._first, *self._fallbacks = order or _by_the_settings(profile)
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
            except RuntimeError as error:
                self.give_up(self.runtime, error)

    def give_up(self, failed: Runtime, error: RuntimeError) -> None:
        """Have `load` take the next runtime, or raise `error` if that would not help."""
        # Another check may have run into the same wall, and have moved the views already.
        if not runtimes.is_out_of_memory(error) or (failed == self.runtime and not self._fallbacks):
            raise error
        if failed == self.runtime:
            self.runtime, self.views = self._fallbacks.pop(0), []
            name = self._profile.manifest.name
            self.notice = f"Memory ran out on {failed}, so `{name}` runs on {self.runtime}."
            _log.warning(self.notice)

    def _open(self, runtime: Runtime) -> list[View]:
        if runtime.device != "cpu":
            runtimes.require(runtime)
        return self._judge.views(runtime)


def _by_the_settings(profile: Profile) -> list[Runtime]:
    manifest = profile.manifest
    if manifest.perplexity_model:
        return runtimes.chosen(manifest.name, manifest.offered)
    # Waking a GPU takes as long as a hundred checks by the encoder alone, so it must be asked for.
    return [Runtime("cuda"), Runtime()] if settings.device() == "cuda" else [Runtime()]
