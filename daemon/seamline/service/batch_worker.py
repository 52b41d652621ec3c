"""The process of one batch of files. It yields to ordinary checks."""

import contextlib
import queue
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil

from seamline.errors import SeamlineError
from seamline.service import failures, protocol, worker_channel
from seamline.service.batch_messages import BatchRequest, BatchState, Stage
from seamline.service.batch_requests import BatchRequests, Tell


class _CancelledError(Exception):
    pass


class BatchWorker:
    def __init__(self, emit: worker_channel.Emit) -> None:
        self._emit = emit
        self._requests = BatchRequests()
        self._wanted: set[str] = set()
        # A row can be opened or saved while the others are read and checked.
        self._checking, self._saving = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def obey(self, order: BatchRequest | protocol.Cancel) -> None:
        if order["type"] == "cancel":
            self._wanted.discard(order["id"])
            self._checking.submit(self._requests.forget_what_was_sent)
            return
        self._wanted.add(order["id"])
        thread = self._saving if order["type"] == "save_batch" else self._checking
        thread.submit(self._serve, order)
        if order["type"] == "open_batch":
            self._checking.submit(self._warm_up)

    def _warm_up(self) -> None:
        """While the person chooses files. Any fault is met again, and told, by the check."""
        with contextlib.suppress(SeamlineError):
            self._requests.detector()

    def _serve(self, request: BatchRequest) -> None:
        id = request["id"]

        def tell(stage: Stage, done: int, total: int, state: BatchState) -> None:
            if id not in self._wanted:
                raise _CancelledError
            progress = {"type": "progress", "id": id, "stage": stage, "done": done, "total": total}
            self._emit(progress | state)

        try:
            self._emit({"type": "batch", "id": id, **self._answer(request, tell)})
        except _CancelledError:
            pass
        except Exception as failure:
            self._emit(protocol.error(id, failures.explain(failure)))
        self._wanted.discard(id)

    def _answer(self, request: BatchRequest, tell: Tell) -> BatchState:
        if request["type"] == "open_batch":
            return self._requests.open(request)
        if request["type"] == "add_file":
            return self._requests.add(request, tell)
        if request["type"] == "check_batch":
            return self._requests.check(request, tell)
        return self._requests.save(request, tell)


def main() -> None:
    # Before any thread starts, since on Linux each has a priority of its own.
    process = psutil.Process()
    if sys.platform == "win32":
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(max(process.nice(), 10))
    orders: queue.SimpleQueue[BatchRequest | protocol.Cancel] = queue.SimpleQueue()
    worker = BatchWorker(worker_channel.connect(orders.put))
    while True:
        worker.obey(orders.get())


if __name__ == "__main__":
    main()
