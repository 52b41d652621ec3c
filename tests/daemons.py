"""A client written from docs/protocol.md alone, and handles on the daemon's processes."""

import contextlib
import hmac
import json
import os
import secrets
import time

import psutil
from websockets.sync.client import connect

from seamline.service import lifecycle, pairing

# `worker_paused` must not pass for a freeze. The tests of the limit set their own.
os.environ["SEAMLINE_FROZEN_SECONDS"] = "600"


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def worker():
    """The running daemon's worker process, once it is ready."""
    daemon = lifecycle.start()
    with trusted(daemon.port) as client:
        assert client.check("")["type"] == "result"
    (process,) = psutil.Process(daemon.pid).children()
    return process


@contextlib.contextmanager
def worker_paused():
    """Holds checks in flight for as long as a test needs, whatever the machine's speed."""
    process = worker()
    process.suspend()
    try:
        yield process
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.resume()


def proof(secret, role, port, ours, theirs):
    statement = f"seamline/1 {role} {port} {ours} {theirs}"
    return hmac.new(secret.encode(), statement.encode(), "sha256").hexdigest()


class Client:
    def __init__(self, port, **options):
        self.port = port
        self._stack = contextlib.ExitStack()
        address = f"ws://127.0.0.1:{port}/v1/ws"
        self.socket = self._stack.enter_context(
            connect(address, max_size=None, proxy=None, **options)
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stack.close()

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def receive(self):
        return json.loads(self.socket.recv(timeout=120))

    def greet(self):
        self.nonce = secrets.token_hex(16)
        self.send(type="hello", version=1, nonce=self.nonce)
        return self.receive()

    def prove(self, secret=None):
        challenge = self.greet()
        about = self.port, self.nonce, challenge["nonce"]
        assert challenge["proof"] == proof(pairing.secret(), "daemon", *about)
        self.send(type="auth", proof=proof(secret or pairing.secret(), "client", *about))
        return self.receive()

    def ending(self):
        """The next message that is not progress."""
        while (message := self.receive())["type"] == "progress":
            pass
        return message

    def check(self, text, **fields):
        self.send(type="check", id="one", text=text, **fields)
        return self.ending()


def trusted(port):
    client = Client(port)
    assert client.prove()["type"] == "ready"
    return client
