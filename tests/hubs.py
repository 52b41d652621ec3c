"""A model hub on loopback that serves the real model, and can be made to misbehave."""

import contextlib
import socket
import socketserver
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from seamline import settings
from seamline.profiles import catalogue
from seamline.profiles.manifest import Manifest

SPEC = Manifest.load(catalogue.named("balanced")).perplexity_model
CUT_AT = 100_000_000


class _Handler(BaseHTTPRequestHandler):
    """It also answers as an HTTP proxy would, whose requests name the whole address."""

    def do_GET(self):
        server, name = self.server, self.path.rpartition("/")[2]
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        server.requests.append((name, start))
        server.visits.append((self.path, time.monotonic()))
        if server.refusals:
            status, headers = server.refusals.pop(0)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            return
        fault = server.fault if name == "model.safetensors" else None
        if fault == "missing":
            self.send_error(404)
            return
        if fault == "silent":
            server.go_on.wait()
            return
        start = 0 if fault == "no ranges" else start
        body = memoryview((server.folder / name).read_bytes())[start:]
        if fault == "corrupt":
            body = bytes(body[:-1]) + bytes([body[-1] ^ 1])
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(body[:CUT_AT])
            if fault == "slow":
                server.go_on.wait()
            if fault != "cut":
                self.wfile.write(body[CUT_AT:])

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serve(monkeypatch, cache):
    """Programs started from now on have an empty cache, and this for their hub."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.folder, server.url = SPEC.fetched(), f"http://127.0.0.1:{server.server_port}"
        server.fault, server.go_on = None, threading.Event()
        server.requests, server.visits, server.refusals = [], [], []
        for name in (*settings.CARRIED, "HF_HUB_OFFLINE"):
            if not name.startswith("SEAMLINE"):
                monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HOME", str(cache))
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.go_on.set()
        server.shutdown()


@contextlib.contextmanager
def socks_proxy(hub):
    """A SOCKS 5 proxy that leads to `hub` alone. `served` counts its connections."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            for reply in (b"\5\0", b"\5\0\0\1" + bytes(6)):
                self.request.recv(512)
                self.request.sendall(reply)
            self.server.served += 1
            with socket.create_connection(hub.server_address) as onward:
                onward.sendall(self.request.recv(4096))
                while data := onward.recv(65536):
                    self.request.sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.served = 0
        threading.Thread(target=proxy.serve_forever, args=[0.02], daemon=True).start()
        yield proxy
        proxy.shutdown()
