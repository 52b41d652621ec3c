"""One client's conversation with the daemon, apart from how its messages travel."""

import hmac
import secrets

import seamline
from seamline.errors import SeamlineError
from seamline.limits import MAX_CHARACTERS
from seamline.service import failures, pairing, protocol, reports
from seamline.service.batch_process import BatchProcess
from seamline.service.core import Service
from seamline.service.deep_queue import DeepQueue
from seamline.service.supervisor import Supervisor


class Session:
    def __init__(self, service: Service, send: protocol.Listener) -> None:
        self.trusted = False
        self._supervisor, self._codes, self._send = service.supervisor, service.codes, send
        self._secret, self._port = service.secret, service.port
        self._expected_proof: str | None = None
        self._deep = service.deep
        self._batch = BatchProcess(service.batches)
        self._tickets: dict[str, tuple[Supervisor | DeepQueue | BatchProcess, str]] = {}

    def receive(self, frame: str | bytes) -> bool:
        """Act on a message. Return whether the connection may stay open."""
        id = None
        try:
            message = protocol.parse(frame)
            if (
                message["type"] != "hello"
                and message["type"] != "auth"
                and message["type"] != "pair"
            ):
                id = message["id"]
            if self.trusted:
                self._serve(message)
            else:
                self._shake_hands(message)
        except Exception as error:
            failure = failures.explain(error)
            id = failure.id if isinstance(failure, protocol.MalformedError) else id
            # An error under the id of a running check would pass for the end of that check.
            self._send(protocol.error(None if id in self._tickets else id, failure))
            return self.trusted
        return True

    def close(self) -> None:
        # The last first, or each would be started when the one before it ends.
        for holder, ticket in [*self._tickets.values()][::-1]:
            holder.cancel(ticket)
        self._batch.close()

    def _shake_hands(self, message: protocol.ClientMessage) -> None:
        if message["type"] == "hello" and not self._expected_proof:
            if message["version"] != protocol.VERSION:
                raise SeamlineError(
                    "unsupported_version", f"This daemon speaks protocol {protocol.VERSION}."
                )
            nonce = secrets.token_hex(16)
            about = self._port, message["nonce"], nonce
            self._expected_proof = pairing.proof(self._secret, "client", *about)
            proof = pairing.proof(self._secret, "daemon", *about)
            version = protocol.VERSION
            self._send({"type": "challenge", "version": version, "nonce": nonce, "proof": proof})
        elif message["type"] == "pair":
            secret, proof = self._codes.redeem(message["nonce"], message["proof"])
            self._send({"type": "paired", "secret": secret, "proof": proof})
            self._supervisor.on_change()
        elif (
            message["type"] == "auth"
            and self._expected_proof
            and hmac.compare_digest(message["proof"].encode(), self._expected_proof.encode())
        ):
            self.trusted = True
            daemon = seamline.__version__
            self._send({"type": "ready", "daemon": daemon, "max_characters": MAX_CHARACTERS})
        else:
            raise SeamlineError("unauthorized", "The client did not prove that it has the secret.")

    def _serve(self, message: protocol.ClientMessage) -> None:
        if message["type"] == "hello" or message["type"] == "auth" or message["type"] == "pair":
            raise SeamlineError("bad_request", "The handshake is over.")
        id = message["id"]
        if message["type"] == "cancel":
            # The check may have ended while this was on its way, and has then had its one answer.
            if id in self._tickets:
                holder, ticket = self._tickets[id]
                holder.cancel(ticket)
            else:
                self._supervisor.cancel_switch(id, self._send)
        elif id in self._tickets:
            raise SeamlineError("bad_request", f"The id {id!r} belongs to a running check.")
        elif message["type"] == "check":
            self._tickets[id] = self._supervisor, self._supervisor.submit(message, self._relay)
        elif message["type"] == "read_page":
            self._tickets[id] = self._supervisor, self._supervisor.read_page(message, self._relay)
        elif (
            message["type"] == "open_batch"
            or message["type"] == "add_file"
            or message["type"] == "check_batch"
            or message["type"] == "save_batch"
        ):
            self._tickets[id] = self._batch, self._batch.submit(message, self._relay)
        elif message["type"] == "report":
            self._send(reports.answer(message))
        elif message["type"] == "ping":
            self._send({"type": "pong", "id": id})
        elif message["type"] == "deep_check":
            self._tickets[id] = self._deep, self._deep.submit(message, self._relay)
        elif message["type"] == "install_deep":
            # It has no ticket, since pip must not be stopped half-way.
            self._deep.submit(message, self._send)
        elif message["type"] == "use_model":
            self._supervisor.use(message["name"], id, self._send)
        elif message["type"] == "new_code":
            self._send({"type": "code", "id": id, "code": self._codes.issue()})
            self._supervisor.on_change()
        else:
            if message["type"] == "unload":
                self._supervisor.unload()
            self._send(protocol.models(id))

    def _relay(self, message: protocol.DaemonMessage) -> None:
        if message["type"] != "progress":
            del self._tickets[str(message.get("id"))]
        self._send(message)
