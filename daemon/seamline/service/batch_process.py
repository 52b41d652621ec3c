"""The daemon's end of one connection's batch of files.

A batch has a process of its own, so no file can hold up an ordinary check, and all that was read
goes when the connection closes.
"""

import itertools

from seamline.errors import SeamlineError
from seamline.limits import MAX_BATCHES, MAX_CHECKS
from seamline.service import failures, protocol
from seamline.service.batch_messages import BatchDone, BatchProgress, BatchRequest
from seamline.service.protocol import Listener
from seamline.service.worker_process import WorkerProcess

_Event = BatchProgress | BatchDone | protocol.Error


class BatchProcess:
    """Each request that is taken ends in exactly one answer or error to its listener."""

    def __init__(self, running: set[WorkerProcess]) -> None:
        """`running` holds the processes of all the daemon's batches."""
        self._running = running
        self._worker: WorkerProcess[BatchRequest, _Event] | None = None
        self._requests: dict[str, tuple[str, Listener]] = {}
        self._tickets = (f"batch {number}" for number in itertools.count())

    def submit(self, request: BatchRequest, listener: Listener) -> str:
        """Return the request's ticket, or raise if it is refused."""
        if len(self._requests) >= MAX_CHECKS:
            raise SeamlineError("busy", f"{MAX_CHECKS} requests are waiting already.")
        if not self._worker:
            if request["type"] != "open_batch":
                raise SeamlineError("bad_request", "No batch is open.")
            if len(self._running) >= MAX_BATCHES:
                message = f"{MAX_BATCHES} batches of files are open already. Close one of them."
                raise SeamlineError("busy", message)
            module = "seamline.service.batch_worker"
            self._worker = WorkerProcess(module, self._receive, self._crashed)
            self._running.add(self._worker)
        self._requests[ticket := next(self._tickets)] = request["id"], listener
        order = request.copy()
        order["id"] = ticket
        self._worker.send(order)
        return ticket

    def cancel(self, ticket: str) -> None:
        self._receive(protocol.error(ticket, SeamlineError("cancelled", "It was cancelled.")))
        if self._worker:
            self._worker.withdraw(ticket)

    def close(self) -> None:
        if self._worker:
            self._worker.task.cancel()
            self._running.discard(self._worker)
            self._worker = None

    def _receive(self, event: _Event) -> None:
        if request := self._requests.get(ticket := str(event["id"])):
            if event["type"] != "progress":
                del self._requests[ticket]
            event["id"], listener = request
            listener(event)

    def _crashed(self, cause: str) -> None:
        self.close()
        failure = failures.stopped("The batch's process", cause)
        for ticket in list(self._requests):
            self._receive(protocol.error(ticket, failure))
