"""The worker process. It holds the models, and reads one window at a time."""

import queue
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass

from seamline.detect.detector import Step
from seamline.detect.result import Result
from seamline.readers.contents import Contents
from seamline.service import pages, protocol, worker_channel
from seamline.service.failures import explain
from seamline.service.turns import Turns
from seamline.service.worker_messages import Check, Event, Order
from seamline.service.worker_models import Model, News

_Inbox = queue.SimpleQueue[Order | News]


@dataclass
class _Job:
    contents: Contents
    quotations: bool
    model: Model
    left: float
    """Characters still to read, roughly."""
    steps: Generator[Step, None, Result] | None = None


class Worker:
    def __init__(self, inbox: _Inbox, emit: Callable[[Event], None]) -> None:
        self._inbox, self._emit = inbox, emit
        self._jobs: dict[str, _Job] = {}
        self._models: dict[str, Model] = {}
        self._turns = Turns()

    def run(self) -> None:
        while True:
            self._take_a_turn()

    def _take_a_turn(self) -> None:
        ready = {id: job.left for id, job in self._jobs.items() if job.model.detector.done()}
        if ready and self._inbox.empty():
            began = time.perf_counter()
            with worker_channel.computing():
                self._advance(self._turns.pick(ready))
            self._turns.took(time.perf_counter() - began)
        elif isinstance(message := self._inbox.get(), News):
            self._pass_on(message)
        else:
            with worker_channel.computing():
                self._obey(message)

    def _obey(self, order: Order) -> None:
        if order["type"] == "check":
            self._take(order)
        elif order["type"] == "cancel":
            self._jobs.pop(order["id"], None)
        elif order["type"] == "read_page":
            try:
                self._emit(pages.read(order["id"], order["markup"]))
            except Exception as failure:
                self._emit(protocol.error(order["id"], explain(failure)))
        elif order["type"] == "load":
            self._model(order["model"])
        elif order["type"] == "unload":
            self._models.pop(order["model"], None)
        else:
            self._stop_download(order["model"])

    def _take(self, check: Check) -> None:
        model, contents = self._model(check["model"]), pages.contents(check)
        quotations = check.get("quotations", False)
        self._jobs[check["id"]] = _Job(contents, quotations, model, len(contents.text))
        if not model.detector.done():
            self._emit(protocol.progress(check["id"], model.stage))

    def _model(self, name: str) -> Model:
        if name not in self._models:
            self._models[name] = Model(name, self._inbox.put, self._emit)
        return self._models[name]

    def _waiting_for(self, model: Model) -> list[str]:
        return [id for id, job in self._jobs.items() if job.model is model]

    def _stop_download(self, name: str) -> None:
        model = self._models.get(name)
        if model and model.stage == "downloading" and not self._waiting_for(model):
            self._models.pop(name).stop_download()
            self._emit({"type": "stopped", "model": name})

    def _pass_on(self, news: News) -> None:
        model = news.model
        if self._models.get(model.name) is not model:
            return
        if step := news.progress:
            self._emit(step)
            for id in self._waiting_for(model):
                self._emit(protocol.progress(id, step["type"], step["done"], step["total"]))
            return
        self._emit(outcome := model.outcome())
        if outcome["type"] == "failed":
            # The next check tries again: the network may be back by then.
            del self._models[model.name]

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
        detector = job.model.detector.result()
        job.steps = job.steps or detector.steps(job.contents, job.quotations)
        runtime = detector.placement.runtime
        try:
            return next(job.steps)
        finally:
            if detector.placement.runtime != runtime:
                self._pass_on(News(job.model))


def main() -> None:
    inbox: _Inbox = queue.SimpleQueue()
    Worker(inbox, worker_channel.connect(inbox.put)).run()


if __name__ == "__main__":
    main()
