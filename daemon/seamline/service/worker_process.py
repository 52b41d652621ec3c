"""The daemon's end of one worker process."""

import asyncio
import contextlib
import json
import logging
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic

from typing_extensions import TypeVar

from seamline.service import failures, protocol, tether, watchdog

Order = TypeVar("Order", bound=Mapping[str, object], default=Any)
Event = TypeVar("Event", default=Any)

_LONGEST_EVENT = 2**25
_DYING_SECONDS = 2
_log = logging.getLogger(__name__)


class WorkerProcess(Generic[Order, Event]):
    def __init__(
        self,
        module: str,
        on_event: Callable[[Event], None],
        on_crash: Callable[[str], None],
        variables: Mapping[str, str] = {},
    ) -> None:
        """`on_crash` is told the cause if the process dies, or freezes and is killed."""
        self._module, self._on_event, self._on_crash = module, on_event, on_crash
        self._environment = {**os.environ, **variables}
        self._orders: asyncio.Queue[Order | protocol.Cancel] = asyncio.Queue()
        self.task = asyncio.create_task(self._run())
        """Cancelling it ends the process, which is the one sure way to get its memory back."""

    def send(self, order: Order) -> None:
        self._orders.put_nowait(order)

    def withdraw(self, ticket: str) -> None:
        # A check that has not reached the worker is taken back, so cancelled texts cannot pile up.
        waiting = [self._orders.get_nowait() for _ in range(self._orders.qsize())]
        kept = [order for order in waiting if order.get("id") != ticket]
        cancel: protocol.Cancel = {"type": "cancel", "id": ticket}
        for order in kept if kept != waiting else [*kept, cancel]:
            self._orders.put_nowait(order)

    async def _run(self) -> None:
        try:
            cause = await self._converse()
        except OSError as error:
            cause = str(error)
        except Exception as error:
            # Or those who wait for this worker would never hear.
            cause = failures.explain(error).message
        self._on_crash(cause)

    async def _converse(self) -> str:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", self._module),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env=self._environment,
            limit=_LONGEST_EVENT,
            **tether.SPAWN_OPTIONS,
        )
        tether.hold(process.pid)
        assert process.stdin and process.stdout and process.stderr
        heard = asyncio.Event()
        feeding = asyncio.create_task(self._feed(process.stdin))
        relaying = asyncio.create_task(_relay(process.stderr))
        watching = asyncio.create_task(watchdog.until_frozen(process.pid, heard))
        reading = asyncio.create_task(self._read(process, heard))
        try:
            ended, _ = await asyncio.wait([reading, watching], return_when="FIRST_COMPLETED")
            return ended.pop().result()
        finally:
            for task in (feeding, watching, reading):
                task.cancel()
            if process.returncode is None:
                process.kill()
            # A process that is stuck in a driver may take any time to die.
            await asyncio.wait(
                [relaying, asyncio.create_task(process.wait())], timeout=_DYING_SECONDS
            )
            relaying.cancel()

    async def _read(self, process: Process, heard: asyncio.Event) -> str:
        assert process.stdout
        while (line := await process.stdout.readline()).endswith(b"\n"):
            heard.set()
            if line.strip() and not self.task.cancelling():
                self._on_event(json.loads(line))
        return f"exit status {await process.wait()}"

    async def _feed(self, stream: asyncio.StreamWriter) -> None:
        with contextlib.suppress(ConnectionError):
            while True:
                stream.write(json.dumps(await self._orders.get()).encode() + b"\n")
                await stream.drain()


async def end(workers: Iterable[WorkerProcess[Any, Any] | None]) -> None:
    tasks = [worker.task for worker in workers if worker]
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def _relay(stream: asyncio.StreamReader) -> None:
    """The daemon alone writes the log, so that it can rotate it."""
    while line := await stream.readline():
        _log.warning("Worker: %s", line.decode(errors="replace").rstrip())
