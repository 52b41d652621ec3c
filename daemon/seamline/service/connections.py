"""Keeps silent connections from crowding out real ones. uvicorn waits for a request for ever."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

from seamline import settings

# With the websockets, this stays under the 256 open files that macOS allows a process.
_MOST = 128


class BriefConnection(H11Protocol):
    """An HTTP connection that is closed if no request comes, or to make room for a newer one."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._deadline = self._new_deadline()
        plain = [c for c in self.connections if isinstance(c, BriefConnection)]
        if len(plain) > _MOST:
            min(plain, key=lambda connection: connection._deadline.when())._drop()

    def on_response_complete(self) -> None:
        self._deadline.cancel()
        self._deadline = self._new_deadline()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._deadline.cancel()
        super().connection_lost(exc)

    def _new_deadline(self) -> asyncio.TimerHandle:
        return self.loop.call_later(settings.frozen_seconds(), self._drop)

    def _drop(self) -> None:
        # One that has become a websocket is no longer among them.
        if self in self.connections:
            self.connections.remove(self)
            self.transport.abort()
