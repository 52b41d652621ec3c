"""The one service that the websocket, the command line and the tray are doors to."""

from typing import Any

import seamline
from seamline.service import protocol, worker_process
from seamline.service.deep_queue import DeepQueue
from seamline.service.pairing_codes import PairingCodes
from seamline.service.supervisor import Supervisor
from seamline.service.worker_process import WorkerProcess


class Service:
    def __init__(self, port: int, secret: str) -> None:
        self.port, self.secret = port, secret
        self.supervisor = Supervisor()
        self.deep = DeepQueue(lambda: self.supervisor.on_change())
        self.batches: set[WorkerProcess] = set()
        self.codes = PairingCodes(port, secret)
        self.no_tray: str | None = "It was started without one, by `seamline serve`."
        """Why no tray icon is showing, and the remedy."""

    async def close(self) -> None:
        await worker_process.end([self.supervisor.worker, self.deep.worker, *self.batches])

    def state(self) -> dict[str, Any]:
        return self.supervisor.state() | {"deep": self.deep.state()}

    def health(self) -> dict[str, object]:
        about = {"service": "seamline", "version": seamline.__version__}
        tray = {"tray": not self.no_tray, "no_tray": self.no_tray}
        return {**about, "protocol": protocol.VERSION, **self.state(), **tray}
