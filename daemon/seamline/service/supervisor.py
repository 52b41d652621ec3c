"""The bounded queue of checks, and when the worker that answers them starts and ends."""

import asyncio
import contextlib
import itertools
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from seamline.errors import SeamlineError
from seamline.limits import MAX_CHECKS, require_within_limit
from seamline.profiles import catalogue
from seamline.report import wording
from seamline.service import pages, protocol
from seamline.service.model_states import ModelStates
from seamline.service.protocol import Listener
from seamline.service.worker_process import Order, WorkerProcess
from seamline.settings import Settings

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
        self._worker: WorkerProcess | None = None
        self._idle_timer: asyncio.TimerHandle | None = None
        self._unload_when_done = False
        self._crash: str | None = None

    def start(self) -> None:
        # Whatever is wrong with the settings or the model is reported by `state` and by each check.
        with contextlib.suppress(SeamlineError):
            self.models.load(Settings.load().model)
        self._changed()

    async def close(self) -> None:
        if worker := self._worker:
            self._retire()
            await asyncio.wait([worker.task])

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
        if self._worker:
            self._worker.withdraw(ticket)
        self._changed()

    def use(self, model: str, id: str = "", listener: Listener = lambda _: None) -> None:
        self._unload_when_done = False
        self.models.switch(model, id, listener)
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
        known = states.get(model, {"type": "failed" if self._crash else "idle"})
        status = {"downloading": "loading", "loaded": "ready"}.get(known["type"], known["type"])
        return state | {
            "status": "working" if self._checks and status == "ready" else status,
            "model": model,
            "device": known.get("device"),
            "precision": known.get("precision"),
            "message": self.models.problem or known.get("message") or self._crash,
            "switching_to": self.models.wanted,
            "downloads": {
                name: round(other.get("done", 0) / other.get("total", 1), 2)
                for name, other in states.items()
                if other["type"] == "downloading"
            },
        }

    def _send(self, order: Order) -> None:
        if not self._worker:
            self._worker = WorkerProcess("seamline.service.worker", self._receive, self._crashed)
            self._crash = None
        self._worker.send(order)

    def _receive(self, event: Any) -> None:
        if "model" in event:
            self.models.receive(event)
            if event["type"] == "loaded" and event["downloaded"]:
                self.models.drop_all_but(event["model"], self.state()["model"])
        elif check := self._checks.get(ticket := event["id"]):
            if event["type"] == "result":
                event["result"]["stands_in_for"] = check.stands_in_for
                event["summary"] = wording.summarize(check.text, event["result"])
            if event["type"] != "progress":
                del self._checks[ticket]
            check.listener(event | {"id": check.id})
        if event["type"] != "progress":
            self._changed()

    def _crashed(self, cause: str) -> None:
        self._crash = f"Seamline's worker stopped ({cause}). The next check starts a new one."
        _log.error(self._crash)
        self._worker, failure = None, SeamlineError("worker_crashed", self._crash)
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
            elif self._worker and (minutes := _idle_minutes()):
                self._idle_timer = asyncio.get_running_loop().call_later(60 * minutes, self.unload)
        self.on_change()

    def _retire(self) -> None:
        if self._worker:
            _log.info("The models are unloaded.")
            self._worker.task.cancel()
        self._worker, self._unload_when_done = None, False
        self.models.worker_ended()


def _idle_minutes() -> float:
    try:
        return Settings.load().idle_minutes
    except SeamlineError:
        return Settings.idle_minutes
