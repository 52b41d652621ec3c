"""Deep checks, one at a time. Each has a process of its own, apart from the ordinary checks'."""

import itertools
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from seamline import extras
from seamline.errors import SeamlineError
from seamline.limits import MAX_DEEP_CHECKS, require_within_limit
from seamline.service import failures, protocol
from seamline.service.protocol import Listener
from seamline.service.worker_messages import DeepEvent, DeepOrder
from seamline.service.worker_process import WorkerProcess

State = Literal["missing", "installing", "installed"]

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Job:
    request: DeepOrder
    listener: Listener


class DeepQueue:
    """Each request that is taken ends in exactly one answer or error to its listener."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._jobs: dict[str, _Job] = {}
        """The first is running."""
        self._tickets = (f"deep {number}" for number in itertools.count())
        self.worker: WorkerProcess[DeepOrder, DeepEvent] | None = None

    def state(self) -> State:
        if any(job.request["type"] == "install_deep" for job in list(self._jobs.values())):
            return "installing"
        return "installed" if extras.installed("dart") else "missing"

    def submit(self, request: DeepOrder, listener: Listener) -> str:
        """Return the request's ticket, or raise if it is refused."""
        if request["type"] == "deep_check":
            require_within_limit(length := len(request["text"]))
            if not all(0 <= s["start"] < s["end"] <= length for s in request.get("spans", ())):
                raise SeamlineError("bad_request", "A span is empty, or lies outside the text.")
            if self.state() == "missing":
                extras.require("dart", "The deep check")
        if len(self._jobs) >= MAX_DEEP_CHECKS:
            raise SeamlineError("busy", f"{MAX_DEEP_CHECKS} deep checks are waiting already.")
        self._jobs[ticket := next(self._tickets)] = _Job(request, listener)
        listener(protocol.progress(request["id"], "queued"))
        self._go_on()
        return ticket

    def cancel(self, ticket: str) -> None:
        self._fail(ticket, SeamlineError("cancelled", "The deep check was cancelled."))

    def _go_on(self) -> None:
        if self._jobs and not self.worker:
            ticket, job = next(iter(self._jobs.items()))
            self.worker = WorkerProcess(
                "seamline.service.deep_worker",
                lambda event: self._receive(ticket, event),
                lambda cause: self._crashed(ticket, cause),
            )
            self.worker.send(job.request)
        self._on_change()

    def _receive(self, ticket: str, event: DeepEvent) -> None:
        if not (job := self._jobs.get(ticket)):
            return
        if event["type"] != "progress":
            if self.worker and ticket == next(iter(self._jobs)):
                self.worker.task.cancel()
                self.worker = None
            del self._jobs[ticket]
            self._go_on()
        job.listener(event)

    def _crashed(self, ticket: str, cause: str) -> None:
        _log.error(failure := failures.stopped("The deep check's process", cause))
        self._fail(ticket, failure)

    def _fail(self, ticket: str, failure: SeamlineError) -> None:
        if job := self._jobs.get(ticket):
            self._receive(ticket, protocol.error(job.request["id"], failure))
