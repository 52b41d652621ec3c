"""How a command asks something of the running daemon."""

import hmac
import json
import logging
import secrets
from collections.abc import Callable
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from seamline import settings
from seamline.errors import SeamlineError
from seamline.service import pairing, protocol
from seamline.service.lifecycle import Daemon, no_answer

# The library logs a lost connection with a traceback, and `ask` raises it anyway.
_quiet = logging.Logger(__name__, logging.CRITICAL)


def ask(daemon: Daemon, request: dict[str, str], watch: Callable[[Any], None] | None = None) -> Any:
    """The answer to `request`. `watch` is given each progress message."""
    seconds = settings.frozen_seconds()
    try:
        # An answer may take as long as a download, so it is the websocket's pings that are timed.
        with connect(
            f"ws://127.0.0.1:{daemon.port}/v1/ws",
            proxy=None,
            open_timeout=seconds,
            ping_interval=seconds / 4,
            ping_timeout=seconds * 3 / 4,
            close_timeout=1,
            logger=_quiet,
        ) as socket:
            _shake_hands(socket, daemon.port)
            return _exchange(socket, {**request, "id": "command"}, watch)
    except (OSError, WebSocketException) as error:
        raise no_answer(error) from error


def _shake_hands(socket: ClientConnection, port: int) -> None:
    secret, nonce = pairing.secret(), secrets.token_hex(16)
    challenge = _exchange(socket, {"type": "hello", "version": protocol.VERSION, "nonce": nonce})
    about = port, nonce, challenge["nonce"]
    if not hmac.compare_digest(challenge["proof"], pairing.proof(secret, "daemon", *about)):
        raise SeamlineError(
            "unauthorized", "The daemon holds another secret. Run `seamline stop`, and start it."
        )
    _exchange(socket, {"type": "auth", "proof": pairing.proof(secret, "client", *about)})


def _exchange(
    socket: ClientConnection, message: object, watch: Callable[[Any], None] | None = None
) -> Any:
    socket.send(json.dumps(message))
    while (answer := json.loads(socket.recv()))["type"] == "progress":
        if watch:
            watch(answer)
    if answer["type"] == "error":
        raise SeamlineError(answer["error"]["code"], answer["error"]["message"])
    return answer
