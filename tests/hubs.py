"""A model hub on loopback that serves the real model, and can be made to misbehave."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from seamline.backbones import hub
from seamline.profiles import catalogue
from seamline.profiles.manifest import Manifest

SPEC = Manifest.load(catalogue.named("balanced")).perplexity_model
CUT_AT = 100_000_000


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, self.path.rpartition("/")[2]
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        server.requests.append((name, start))
        fault = server.fault if name == "model.safetensors" else None
        if fault == "missing":
            self.send_error(404)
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
        server.folder = hub.fetch(SPEC.name, SPEC.files)
        server.fault, server.requests, server.go_on = None, [], threading.Event()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(cache))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        for name in ("HF_HUB_CACHE", "HF_ASSETS_CACHE", "HF_HUB_OFFLINE"):
            monkeypatch.delenv(name, raising=False)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.go_on.set()
        server.shutdown()
