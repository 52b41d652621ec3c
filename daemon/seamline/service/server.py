"""Runs the daemon on loopback."""

import asyncio
import logging
import os
import socket

import uvicorn

from seamline.errors import SeamlineError
from seamline.limits import MAX_CONNECTIONS, MAX_MESSAGE_BYTES
from seamline.service import app, lifecycle, pairing
from seamline.settings import DEFAULT_PORT


def serve(port: int | None = None) -> None:
    """Run until interrupted. With no `port`, take the usual one, or any if that is in use."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    with lifecycle.sole_daemon(), _listen(port) as listener:
        port = int(listener.getsockname()[1])
        config = uvicorn.Config(
            app.create(port, pairing.secret()),
            ws="websockets-sansio",
            ws_max_size=MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            # Beyond the websockets, this bounds connections that never finish a request.
            limit_concurrency=MAX_CONNECTIONS * 4,
            timeout_graceful_shutdown=2,
            # Below this level the websocket library logs the frames, and so the checked text.
            log_level="warning",
            access_log=False,
        )
        lifecycle.announce(port)
        logging.info("Listening on 127.0.0.1:%d", port)
        asyncio.run(uvicorn.Server(config).serve([listener]))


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
