"""The models that the worker holds. Each is downloaded and loaded on a thread of its own."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Literal

from seamline.detect import placement
from seamline.detect.detector import Detector
from seamline.errors import SeamlineError
from seamline.profiles import catalogue, library
from seamline.profiles.profile import Profile
from seamline.service.failures import explain
from seamline.service.worker_messages import Coming, Event, Failed, Loaded


@dataclass(frozen=True)
class News:
    """From a loading thread to the worker's own. With no `progress`, the load has ended."""

    model: "Model"
    progress: Coming | None = None


class Model:
    def __init__(
        self, name: str, tell: Callable[[News], None], emit: Callable[[Event], None]
    ) -> None:
        self.name, self._tell, self._emit = name, tell, emit
        self.stage = _first_stage(name)
        self._downloaded = self.stage == "downloading"
        self._stopped, self._percent = threading.Event(), -1
        self.detector: Future[Detector] = Future()
        threading.Thread(target=self._run, daemon=True).start()

    def stop_download(self) -> None:
        self._stopped.set()

    def outcome(self) -> Loaded | Failed:
        if failure := self.detector.exception():
            error = explain(failure)
            return Failed(type="failed", model=self.name, code=error.code, message=error.message)
        placed = self.detector.result().placement
        downloaded, self._downloaded = self._downloaded, False
        return Loaded(
            type="loaded",
            model=self.name,
            downloaded=downloaded,
            device=placed.runtime.device,
            precision=placed.runtime.precision,
            message=placed.notice,
        )

    def _run(self) -> None:
        try:
            self.detector.set_result(self._load())
        except BaseException as failure:
            self.detector.set_exception(failure)
        self._tell(News(self))

    def _load(self) -> Detector:
        if self.stage == "downloading":
            library.pull(self.name, self._watch)
            self.stage = "loading"
            self._report(0, 0)
        profile = Profile(catalogue.named(self.name))
        order = placement.by_the_settings(profile)
        if order[0].device != "cpu":
            self._emit({"type": "using_gpu"})
        return Detector(profile, order)

    def _watch(self, done: int, total: int) -> None:
        if self._stopped.is_set():
            raise SeamlineError("cancelled", "The download was stopped.")
        if self._percent != (percent := 100 * done // total):
            self._percent = percent
            self._report(done, total)

    def _report(self, done: int, total: int) -> None:
        self._tell(News(self, Coming(type=self.stage, model=self.name, done=done, total=total)))


def _first_stage(name: str) -> Literal["downloading", "loading"]:
    try:
        return "loading" if catalogue.has_arrived(name) else "downloading"
    except SeamlineError:
        # The load is about to fail for the same cause, and will report it.
        return "loading"
