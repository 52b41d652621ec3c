"""The bounded queue of checks, and the care of the worker process that answers them."""

import asyncio
import contextlib
import itertools
import json
import logging
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from typing import Any

from seamline.errors import SeamlineError
from seamline.limits import MAX_CHECKS, require_within_limit
from seamline.profiles import catalogue
from seamline.service import protocol
from seamline.settings import Settings

Listener = Callable[[protocol.DaemonMessage], None]

_LONGEST_EVENT = 2**25
_log = logging.getLogger(__name__)


class Supervisor:
    """Each check that is taken ends in exactly one result or error to its listener."""

    def __init__(self) -> None:
        self._checks: dict[str, tuple[str, Listener]] = {}
        self._tickets = itertools.count()
        self._orders: asyncio.Queue[dict[str, str]] = asyncio.Queue()
        self._models: dict[str, dict[str, str]] = {}

    def submit(self, request: protocol.Check, listener: Listener) -> str:
        """Return the check's ticket, or raise if it is refused."""
        require_within_limit(len(request["text"]))
        model = request.get("model") or Settings.load().model
        catalogue.named(model)
        if len(self._checks) >= MAX_CHECKS:
            raise SeamlineError("busy", f"{MAX_CHECKS} checks are waiting already. Try again soon.")
        ticket = str(next(self._tickets))
        self._checks[ticket] = request["id"], listener
        listener(protocol.progress(request["id"], "queued"))
        self.load(model)
        self._orders.put_nowait(
            {"type": "check", "id": ticket, "text": request["text"], "model": model}
        )
        return ticket

    def cancel(self, ticket: str) -> None:
        self._fail(ticket, SeamlineError("cancelled", "The check was cancelled."))
        # A check that has not reached the worker is withdrawn, so cancelled texts cannot pile up.
        waiting = [self._orders.get_nowait() for _ in range(self._orders.qsize())]
        kept = [order for order in waiting if order.get("id") != ticket]
        for order in kept if kept != waiting else [*kept, {"type": "cancel", "id": ticket}]:
            self._orders.put_nowait(order)

    def load(self, model: str) -> None:
        if self._models.get(model, {}).get("type") not in ("loading", "loaded"):
            self._models[model] = {"type": "loading"}
            self._orders.put_nowait({"type": "load", "model": model})

    def state(self) -> dict[str, object]:
        try:
            model = Settings.load().model
        except SeamlineError as error:
            return {"status": "failed", "model": None, "device": None, "message": error.message}
        known = self._models.get(model, {"type": "idle"})
        loaded = "working" if self._checks else "ready"
        return {
            "status": loaded if known["type"] == "loaded" else known["type"],
            "model": model,
            "device": known.get("device"),
            "message": known.get("message"),
        }

    async def run(self) -> None:
        """Keep a worker for as long as there are orders. One that dies is replaced at the next."""
        with contextlib.suppress(SeamlineError):
            # Damaged settings are reported by `state` and by each check.
            self.load(Settings.load().model)
        while True:
            first = await self._orders.get()
            try:
                cause = f"exit status {await self._run_worker(first)}"
            except OSError as error:
                cause = str(error)
            message = f"Seamline's worker stopped ({cause}). The next check starts a new one."
            _log.error(message)
            self._orders, self._models = asyncio.Queue(), {}
            for ticket in list(self._checks):
                self._fail(ticket, SeamlineError("worker_crashed", message))

    async def _run_worker(self, first: dict[str, str]) -> int:
        command = [sys.executable, "-P", "-m", "seamline.service.worker"]
        worker = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, limit=_LONGEST_EVENT
        )
        assert worker.stdout
        feeding = asyncio.create_task(self._feed(worker, first))
        try:
            while (line := await worker.stdout.readline()).endswith(b"\n"):
                self._receive(json.loads(line))
            return await worker.wait()
        finally:
            feeding.cancel()
            if worker.returncode is None:
                worker.kill()
                await worker.wait()

    async def _feed(self, worker: Process, order: dict[str, str]) -> None:
        assert worker.stdin
        with contextlib.suppress(ConnectionError):
            while True:
                worker.stdin.write(json.dumps(order).encode() + b"\n")
                await worker.stdin.drain()
                order = await self._orders.get()

    def _receive(self, event: Any) -> None:
        if event["type"] in ("loaded", "failed"):
            self._models[event["model"]] = event
            _log.info("Model %s: %s", event["model"], event.get("message", "ready"))
        elif (ticket := event["id"]) in self._checks:
            id, listener = self._checks[ticket]
            if event["type"] != "progress":
                del self._checks[ticket]
            event["id"] = id
            listener(event)

    def _fail(self, ticket: str, failure: SeamlineError) -> None:
        if ticket in self._checks:
            id, listener = self._checks.pop(ticket)
            listener(protocol.error(id, failure))
