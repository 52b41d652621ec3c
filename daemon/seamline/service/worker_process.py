"""The daemon's end of one worker process."""

import asyncio
import contextlib
import json
import logging
import sys
from asyncio.subprocess import PIPE
from collections.abc import Callable, Mapping
from typing import Any

Order = Mapping[str, object]

_LONGEST_EVENT = 2**25
_log = logging.getLogger(__name__)


class WorkerProcess:
    def __init__(
        self, module: str, on_event: Callable[[Any], None], on_crash: Callable[[str], None]
    ) -> None:
        self._module, self._on_event, self._on_crash = module, on_event, on_crash
        self._orders: asyncio.Queue[Order] = asyncio.Queue()
        self.task = asyncio.create_task(self._run())
        """Cancelling it ends the process, which is the one sure way to get its memory back."""

    def send(self, order: Order) -> None:
        self._orders.put_nowait(order)

    def withdraw(self, ticket: str) -> None:
        # A check that has not reached the worker is taken back, so cancelled texts cannot pile up.
        waiting = [self._orders.get_nowait() for _ in range(self._orders.qsize())]
        kept = [order for order in waiting if order.get("id") != ticket]
        for order in kept if kept != waiting else [*kept, {"type": "cancel", "id": ticket}]:
            self.send(order)

    async def _run(self) -> None:
        try:
            cause = f"exit status {await self._converse()}"
        except OSError as error:
            cause = str(error)
        self._on_crash(cause)

    async def _converse(self) -> int:
        command = [sys.executable, "-P", "-m", self._module]
        process = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, stderr=PIPE, limit=_LONGEST_EVENT
        )
        assert process.stdin and process.stdout and process.stderr
        feeding = asyncio.create_task(self._feed(process.stdin))
        relaying = asyncio.create_task(_relay(process.stderr))
        try:
            while (line := await process.stdout.readline()).endswith(b"\n"):
                self._on_event(json.loads(line))
            await relaying
            return await process.wait()
        finally:
            feeding.cancel()
            relaying.cancel()
            if process.returncode is None:
                process.kill()
                await process.wait()

    async def _feed(self, stream: asyncio.StreamWriter) -> None:
        with contextlib.suppress(ConnectionError):
            while True:
                stream.write(json.dumps(await self._orders.get()).encode() + b"\n")
                await stream.drain()


async def _relay(stream: asyncio.StreamReader) -> None:
    """The daemon alone writes the log, so that it can rotate it."""
    while line := await stream.readline():
        _log.warning("Worker: %s", line.decode(errors="replace").rstrip())
