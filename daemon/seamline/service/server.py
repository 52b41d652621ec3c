"""Runs the daemon on loopback."""

import asyncio
import contextlib
import logging
import os
import socket
from collections.abc import Callable, Iterator
from logging.handlers import RotatingFileHandler

import uvicorn

from seamline import settings, storage
from seamline.errors import SeamlineError
from seamline.limits import MAX_MESSAGE_BYTES
from seamline.service import app, lifecycle, pairing
from seamline.service.connections import BriefConnection
from seamline.service.core import Service
from seamline.settings import DEFAULT_PORT

LONGEST_LOG = 1_000_000
OLD_LOGS = 2


class Server:
    def __init__(self, listener: socket.socket) -> None:
        self.service = Service(int(listener.getsockname()[1]), pairing.secret())
        self._listener, self._loop = listener, asyncio.new_event_loop()
        config = uvicorn.Config(
            app.create(self.service),
            http=BriefConnection,
            ws="websockets-sansio",
            ws_max_size=MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=2,
            # Below this level the websocket library logs the frames, and so the checked text.
            log_level="warning",
            log_config=None,
            access_log=False,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Until it is stopped or, on the main thread, interrupted."""
        lifecycle.announce(self.service.port)
        logging.info("Listening on 127.0.0.1:%d", self.service.port)
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._uvicorn.serve([self._listener]))

    def soon(self, action: Callable[[], object]) -> None:
        """The way for another thread to touch the service."""
        self._loop.call_soon_threadsafe(action)

    def stop(self) -> None:
        self._uvicorn.should_exit = True


@contextlib.contextmanager
def opened(port: int | None = None, quiet: bool = False) -> Iterator[Server]:
    """With no `port`, take the usual one, or any if that is in use."""
    # A bad value is refused here, and not at each connection.
    settings.frozen_seconds()
    with lifecycle.sole_daemon(), _listen(port) as listener:
        start_log(quiet)
        yield Server(listener)


def start_log(quiet: bool) -> None:
    with storage.writing(path := lifecycle.log_file()):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = RotatingFileHandler(path, "a", LONGEST_LOG, OLD_LOGS, "utf-8")
    # On a full disk a line is lost, where it would print a traceback.
    logging.raiseExceptions = False
    handlers: list[logging.Handler] = [file] if quiet else [file, logging.StreamHandler()]
    logging.basicConfig(
        level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s", handlers=handlers
    )


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = os.strerror(error.errno or 0)
        raise SeamlineError("port_in_use", f"Port {port} cannot be used: {cause}.") from error
    # Or a result waits 40 ms for the client to acknowledge the progress message before it.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
