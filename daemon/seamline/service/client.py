"""How a command asks something of the running daemon."""

import hmac
import json
import secrets
from collections.abc import Callable
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from seamline.errors import SeamlineError
from seamline.service import pairing, protocol
from seamline.service.lifecycle import Daemon, log_file


def ask(daemon: Daemon, request: dict[str, str], watch: Callable[[Any], None] | None = None) -> Any:
    """The answer to `request`. `watch` is given each progress message."""
    try:
        with connect(f"ws://127.0.0.1:{daemon.port}/v1/ws", proxy=None) as socket:
            _shake_hands(socket, daemon.port)
            return _exchange(socket, {**request, "id": "command"}, watch)
    except (OSError, WebSocketException) as error:
        raise SeamlineError(
            "daemon_failed", f"The daemon does not answer ({error}). See {log_file()}."
        ) from error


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
