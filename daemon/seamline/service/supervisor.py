"""The bounded queue of checks, and when the worker that answers them starts and ends."""

import asyncio
import contextlib
import itertools
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from seamline.errors import SeamlineError
from seamline.limits import MAX_CHECKS, require_within_limit
from seamline.profiles import catalogue
from seamline.report import wording
from seamline.service import failures, pages, protocol
from seamline.service.model_states import ModelStates
from seamline.service.protocol import Listener
from seamline.service.worker_messages import Event, Order, Reply
from seamline.service.worker_process import WorkerProcess
from seamline.settings import Settings

_ON_THE_CPU = {"SEAMLINE_DEVICE": "cpu", "SEAMLINE_PRECISION": "auto"}
_LEFT_THE_GPU = "The worker stopped while it was using the GPU, so checks now run on the CPU."

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Check:
    id: str
    listener: Listener
    text: str = ""
    stands_in_for: str | None = None


class Supervisor:
    """Each check that is taken ends in exactly one result or error to its listener."""

    def __init__(self) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self.models = ModelStates(self._send)
        self._checks: dict[str, _Check] = {}
        self._tickets = itertools.count()
        self.worker: WorkerProcess[Order, Event] | None = None
        self._idle_timer: asyncio.TimerHandle | None = None
        self._unload_when_done = False
        self._crash: str | None = None
        self._on_the_gpu = self._gpu_failed = False

    def start(self) -> None:
        # Whatever is wrong with the settings or the model is reported by `state` and by each check.
        with contextlib.suppress(SeamlineError):
            self.models.load(Settings.load().model)
        self._changed()

    def submit(self, request: protocol.Check, listener: Listener) -> str:
        """Return the check's ticket, or raise if it is refused."""
        require_within_limit(len(request["text"]))
        pages.contents(request)
        model = asked = request.get("model") or Settings.load().model
        ticket = self._new_ticket()
        if not request.get("model") and not self.models.has_arrived(asked):
            model = catalogue.STAND_IN
        for name in (asked, model):
            self.models.load(name)
        stands_in_for = None if model == asked else asked
        self._checks[ticket] = _Check(request["id"], listener, request["text"], stands_in_for)
        listener(protocol.progress(request["id"], "queued"))
        self._send({**request, "id": ticket, "model": model})
        self._changed()
        return ticket

    def read_page(self, request: protocol.ReadPage, listener: Listener) -> str:
        self._checks[ticket := self._new_ticket()] = _Check(request["id"], listener)
        self._send({**request, "id": ticket})
        self._changed()
        return ticket

    def _new_ticket(self) -> str:
        if len(self._checks) >= MAX_CHECKS:
            raise SeamlineError("busy", f"{MAX_CHECKS} checks are waiting already. Try again soon.")
        return str(next(self._tickets))

    def cancel(self, ticket: str) -> None:
        self._fail(ticket, SeamlineError("cancelled", "The check was cancelled."))
        if self.worker:
            self.worker.withdraw(ticket)
        self._changed()

    def use(self, model: str, id: str = "", listener: Listener = lambda _: None) -> None:
        self._unload_when_done = False
        self.models.switch(model, id, listener)
        self._changed()

    def cancel_switch(self, id: str, listener: Listener) -> None:
        self.models.cancel_switch(id, listener)
        self._changed()

    def unload(self) -> None:
        """As soon as no check or download would be lost by it."""
        self._unload_when_done = True
        self._changed()

    def state(self) -> dict[str, Any]:
        state = dict.fromkeys(("model", "device", "precision", "message", "switching_to"))
        try:
            model = Settings.load().model
            catalogue.named(model)
        except SeamlineError as error:
            return state | {"status": "failed", "message": error.message, "downloads": {}}
        states = dict(self.models.states)
        known: Mapping[str, Any] = states.get(model) or {
            "type": "failed" if self._crash else "idle"
        }
        notice = (
            known.get("message") or self._crash or (_LEFT_THE_GPU if self._gpu_failed else None)
        )
        status = {"downloading": "loading", "loaded": "ready"}.get(known["type"], known["type"])
        return state | {
            "status": "working" if self._checks and status == "ready" else status,
            "model": model,
            "device": known.get("device"),
            "precision": known.get("precision"),
            "message": self.models.problem or notice,
            "switching_to": self.models.wanted,
            "downloads": {
                name: round(other["done"] / (other["total"] or 1), 2)
                for name, other in states.items()
                if other["type"] == "downloading"
            },
        }

    def _send(self, order: Order) -> None:
        if not self.worker:
            module, variables = "seamline.service.worker", _ON_THE_CPU if self._gpu_failed else {}
            self.worker = WorkerProcess(module, self._receive, self._crashed, variables)
            self._crash = None
        self.worker.send(order)

    def _receive(self, event: Event) -> None:
        match event["type"]:
            case "using_gpu":
                self._on_the_gpu = True
            case "progress" | "result" | "page" | "error":
                self._relay(event)
            case _:
                self.models.receive(event)
        if event["type"] == "loaded" and event["downloaded"]:
            self.models.drop_all_but(event["model"], self.state()["model"])
        if event["type"] != "progress":
            self._changed()

    def _relay(self, reply: Reply) -> None:
        if not (check := self._checks.get(ticket := str(reply["id"]))):
            return
        reply["id"] = check.id
        if reply["type"] == "result":
            reply["result"]["stands_in_for"] = check.stands_in_for
            summary = wording.summarize(check.text, reply["result"])
            check.listener({**reply, "summary": summary})
        else:
            check.listener(reply)
        if reply["type"] != "progress":
            del self._checks[ticket]

    def _crashed(self, cause: str) -> None:
        _log.error(failure := failures.stopped("Seamline's worker", cause))
        self.worker, self._crash = None, failure.message
        self._gpu_failed |= self._on_the_gpu
        self.models.worker_ended(failure)
        for ticket in list(self._checks):
            self._fail(ticket, failure)
        self._changed()

    def _fail(self, ticket: str, failure: SeamlineError) -> None:
        if check := self._checks.pop(ticket, None):
            check.listener(protocol.error(check.id, failure))

    def _changed(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        if not self._checks and not self.models.busy:
            if self._unload_when_done:
                self._retire()
            elif self.worker and (minutes := _idle_minutes()):
                self._idle_timer = asyncio.get_running_loop().call_later(60 * minutes, self.unload)
        self.on_change()

    def _retire(self) -> None:
        if self.worker:
            _log.info("The models are unloaded.")
            self.worker.task.cancel()
        self.worker, self._unload_when_done = None, False
        self._on_the_gpu = self._gpu_failed = False
        self.models.worker_ended()


def _idle_minutes() -> float:
    try:
        return Settings.load().idle_minutes
    except SeamlineError:
        return Settings.idle_minutes
