"""Serves tests/pages on loopback, at two origins."""

import contextlib
import html
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from samples import HUMAN, MACHINE_SENTENCES, MIXED, ROOT

_TYPES = {"html": "text/html; charset=utf-8", "css": "text/css", "pdf": "application/pdf"}


def with_markup(text):
    text = re.sub(
        r"\b(disk|tournament|data structures)\b", r'<a href="#">\1</a>', html.escape(text)
    )
    return re.sub(r"\b(heap|pivotal|seamless)\b", r"<em>\1</em>", text)


class Site:
    def __init__(self, port):
        self.origin, self.elsewhere = f"http://127.0.0.1:{port}", f"http://localhost:{port}"
        self.files = {path.name: path.read_bytes() for path in (ROOT / "tests" / "pages").iterdir()}

    def url(self, name):
        return f"{self.origin}/{name}" + ("" if "." in name else ".html")

    def body(self, name):
        fillings = {f"m{i}": with_markup(sentence) for i, sentence in enumerate(MACHINE_SENTENCES)}
        fillings |= {
            "human": with_markup(HUMAN),
            "plain": html.escape(MIXED),
            "elsewhere": self.elsewhere,
        }
        return re.sub(
            rb"\{\{(\w+)\}\}", lambda m: fillings[m[1].decode()].encode(), self.files[name]
        )


@contextlib.contextmanager
def serve():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path[1:].partition("?")[0]
            if name not in site.files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", _TYPES[name.rpartition(".")[2]])
            self.end_headers()
            return self.wfile.write(site.body(name))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site = Site(server.server_port)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield site
        server.shutdown()
