"""The worker process. It holds the models, and reads one window at a time."""

import queue
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass
from typing import Any, cast

from seamline.detect.detector import Detector, Step
from seamline.detect.result import Result
from seamline.errors import SeamlineError
from seamline.profiles import catalogue, library
from seamline.profiles.profile import Profile
from seamline.readers.contents import Contents
from seamline.service import pages, protocol, worker_channel
from seamline.service.worker_channel import explain

_Orders = queue.SimpleQueue[dict[str, Any]]


@dataclass
class _Job:
    contents: Contents
    quotations: bool
    detector: Future[Detector]
    left: float
    """Characters still to read, roughly."""
    steps: Generator[Step, None, Result] | None = None


class Worker:
    def __init__(self, orders: _Orders, emit: worker_channel.Emit) -> None:
        self.orders, self._emit = orders, emit
        self._jobs: dict[str, _Job] = {}
        self._detectors: dict[str, Future[Detector]] = {}
        # A download must not hold up a check by a model that is already here.
        self._loader = ThreadPoolExecutor()

    def run(self) -> None:
        while True:
            ready = [id for id, job in self._jobs.items() if job.detector.done()]
            if ready and self.orders.empty():
                # The least work first, so that a short check never waits behind a long one.
                self._advance(min(ready, key=lambda id: self._jobs[id].left))
            else:
                self._obey(self.orders.get())

    def _obey(self, order: dict[str, Any]) -> None:
        if order["type"] == "cancel":
            self._jobs.pop(order["id"], None)
        elif order["type"] == "read_page":
            try:
                self._emit(pages.read(order["id"], order["markup"]))
            except Exception as failure:
                self._emit(protocol.error(order["id"], explain(failure)))
        elif order["type"] == "load":
            self._detector(order["model"])
        elif order["type"] == "unload":
            self._detectors.pop(order["model"], None)
        elif order["type"] == "loaded":
            self._report_loaded(order["model"], order["detector"], order["downloaded"])
        elif order["type"] in ("downloading", "loading"):
            self._emit(order)
            for id, job in self._jobs.items():
                if job.detector is self._detectors[order["model"]]:
                    self._emit(protocol.progress(id, order["type"], order["done"], order["total"]))
        else:
            detector = self._detector(order["model"])
            contents = pages.contents(cast(protocol.Check, order))
            quotations = order.get("quotations", False)
            self._jobs[order["id"]] = _Job(contents, quotations, detector, len(contents.text))
            if not detector.done():
                self._emit(protocol.progress(order["id"], _waiting_for(order["model"])))

    def _detector(self, model: str) -> Future[Detector]:
        if model not in self._detectors:
            missing = _waiting_for(model) == "downloading"
            future = self._loader.submit(self._load, model, missing)
            self._detectors[model] = future
            loaded = {"type": "loaded", "model": model, "detector": future, "downloaded": missing}
            future.add_done_callback(lambda _: self.orders.put(loaded))
        return self._detectors[model]

    def _load(self, model: str, missing: bool) -> Detector:
        told = -1

        def watch(done: int, total: int) -> None:
            nonlocal told
            if told != (told := 100 * done // total):
                self.orders.put(
                    {"type": "downloading", "model": model, "done": done, "total": total}
                )

        if missing:
            library.pull(model, watch)
            self.orders.put({"type": "loading", "model": model, "done": 0, "total": 0})
        return Detector(Profile(catalogue.named(model)))

    def _report_loaded(self, model: str, detector: Future[Detector], downloaded: bool) -> None:
        if failure := detector.exception():
            # The next check tries again: the network may be back by then.
            del self._detectors[model]
            self._emit({"type": "failed", "model": model, **explain(failure).to_dict()})
        else:
            placement = detector.result().placement
            about = {**asdict(placement.runtime), "message": placement.notice}
            self._emit({"type": "loaded", "model": model, "downloaded": downloaded, **about})

    def _advance(self, id: str) -> None:
        job = self._jobs[id]
        try:
            step = self._next_step(job)
        except StopIteration as stop:
            self._emit({"type": "result", "id": id, "result": stop.value})
            del self._jobs[id]
        except Exception as failure:
            self._emit(protocol.error(id, explain(failure)))
            del self._jobs[id]
        else:
            job.left = len(job.contents.text) * (1 - step.done / step.total)
            self._emit(protocol.progress(id, "scoring", step.done, step.total))

    def _next_step(self, job: _Job) -> Step:
        detector = job.detector.result()
        job.steps = job.steps or detector.steps(job.contents, job.quotations)
        runtime = detector.placement.runtime
        try:
            return next(job.steps)
        finally:
            for model, held in self._detectors.items():
                if held is job.detector and detector.placement.runtime != runtime:
                    self._report_loaded(model, held, downloaded=False)


def _waiting_for(model: str) -> protocol.Stage:
    try:
        here = catalogue.has_arrived(model)
    except SeamlineError:
        # The load is about to fail for the same cause, and will report it.
        return "loading"
    return "loading" if here else "downloading"


def main() -> None:
    orders: _Orders = queue.SimpleQueue()
    Worker(orders, worker_channel.connect(orders.put)).run()


if __name__ == "__main__":
    main()
