"""The web application: /health, and the websocket that carries a `Session`."""

import asyncio
import contextlib
import json
import re
from collections.abc import AsyncIterator

from fastapi import FastAPI, WebSocket, WebSocketDisconnect
from fastapi.responses import PlainTextResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from seamline.errors import SeamlineError
from seamline.limits import MAX_CONNECTIONS
from seamline.service import pairing, protocol
from seamline.service.core import Service
from seamline.service.session import Session

_HANDSHAKE_SECONDS = 5
_POLICY_VIOLATION, _TRY_AGAIN_LATER = 1008, 1013
# Firefox gives each installation of an add-on a random origin. The secret tells ours from others.
_FIREFOX_ORIGIN = re.compile(r"moz-extension://[0-9a-f-]{36}")


class _LocalOnly:
    """Refuses web pages, and names that were pointed at loopback, before any handshake."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = ([f"127.0.0.1:{port}"], [f"localhost:{port}"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._admits(Headers(scope=scope)):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
        else:
            await PlainTextResponse("Foreign Host or Origin.", 403)(scope, receive, send)

    def _admits(self, headers: Headers) -> bool:
        return headers.getlist("host") in self._hosts and all(
            origin == pairing.CHROMIUM_ORIGIN or _FIREFOX_ORIGIN.fullmatch(origin)
            for origin in headers.getlist("origin")
        )


def create(service: Service) -> ASGIApp:
    sockets: set[WebSocket] = set()

    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        service.supervisor.start()
        yield
        await service.close()

    app = FastAPI(lifespan=lifespan, openapi_url=None)

    @app.get("/health")
    async def health() -> dict[str, object]:
        return service.health()

    @app.websocket("/v1/ws")
    async def websocket(socket: WebSocket) -> None:
        await socket.accept()
        with contextlib.suppress(WebSocketDisconnect):
            if len(sockets) >= MAX_CONNECTIONS:
                full = SeamlineError("busy", f"{MAX_CONNECTIONS} clients are connected already.")
                await socket.send_json(protocol.error(None, full))
                await socket.close(_TRY_AGAIN_LATER)
                return
            sockets.add(socket)
            try:
                await _converse(socket, service)
            finally:
                sockets.remove(socket)

    return _LocalOnly(app, service.port)


async def _converse(socket: WebSocket, service: Service) -> None:
    outbox: asyncio.Queue[protocol.DaemonMessage] = asyncio.Queue()
    session = Session(service, outbox.put_nowait)

    async def write() -> None:
        while True:
            message = await outbox.get()
            # The reader learns of a lost client too, and ends the conversation.
            with contextlib.suppress(WebSocketDisconnect, RuntimeError):
                await socket.send_text(json.dumps(message))
            outbox.task_done()

    writing = asyncio.create_task(write())
    try:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_HANDSHAKE_SECONDS) as deadline:
                welcome = True
                while welcome:
                    frame = await socket.receive()
                    if frame["type"] == "websocket.disconnect":
                        return
                    welcome = session.receive(frame.get("bytes") or frame.get("text") or "")
                    if session.trusted:
                        deadline.reschedule(None)
                    # A client that does not read is not read from, so its replies cannot pile up.
                    await outbox.join()
        with contextlib.suppress(RuntimeError):
            await socket.close(_POLICY_VIOLATION, "The handshake was not completed.")
    finally:
        session.close()
        writing.cancel()
