"""Serves tests/pages on loopback, at two origins, and a stand-in for Google Docs."""

import contextlib
import html
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from samples import HUMAN, HUMAN_PARAGRAPHS, MACHINE, MACHINE_SENTENCES, MIXED, ROOT

_TYPES = {"html": "text/html; charset=utf-8", "css": "text/css", "pdf": "application/pdf"}
DOCUMENT = "/document/u/1/d/1aB-cdefghijklmnopqrstuvwxyz_0123456789"
# As the real export is: a byte order mark, a line to a paragraph, and the comments at the end.
_EXPORT = f"\ufeffOn Heaps\r\n{HUMAN}[a]\r\n\r\n{MACHINE}\r\n[a]Is this your own work?"


def with_markup(text):
    text = re.sub(
        r"\b(disk|tournament|data structures)\b", r'<a href="#">\1</a>', html.escape(text)
    )
    return re.sub(r"\b(heap|pivotal|seamless)\b", r"<em>\1</em>", text)


class Site:
    def __init__(self, port):
        self.origin, self.elsewhere = f"http://127.0.0.1:{port}", f"http://localhost:{port}"
        self.files = {path.name: path.read_bytes() for path in (ROOT / "tests" / "pages").iterdir()}
        self.exports = []

    def url(self, name):
        return f"{self.origin}/{name}" + ("" if "." in name else ".html")

    def body(self, name):
        fillings = {f"m{i}": with_markup(sentence) for i, sentence in enumerate(MACHINE_SENTENCES)}
        fillings |= {f"h{i}": with_markup(text) for i, text in enumerate(HUMAN_PARAGRAPHS)}
        fillings |= {
            "machine": with_markup(MACHINE),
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
            path, _, query = self.path.partition("?")
            if path.startswith(DOCUMENT):
                self.serve_document(path.removeprefix(DOCUMENT), query)
            elif (name := path[1:]) in site.files:
                self.answer(site.body(name), _TYPES[name.rpartition(".")[2]])
            else:
                self.send_error(404)

        def serve_document(self, action, query):
            """The export needs the editor's cookie, and comes from another origin."""
            if action == "/edit":
                cookie = {"Set-Cookie": "session=1; HttpOnly; Path=/document"}
                self.answer(site.body("canvas.html"), _TYPES["html"], cookie)
            elif action == "/file":
                self.answer(_EXPORT.encode(), "text/plain", {"Access-Control-Allow-Origin": "*"})
            elif "session=1" in self.headers.get("Cookie", ""):
                site.exports.append(query)
                self.answer(b"", "text/html", {"Location": f"{site.elsewhere}{DOCUMENT}/file"}, 307)
            else:
                self.answer(f"<h1>Sign in</h1><p>{MACHINE}".encode(), _TYPES["html"])

        def answer(self, body, kind, headers=None, status=200):
            self.send_response(status)
            for name, value in {"Content-Type": kind, **(headers or {})}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site = Site(server.server_port)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield site
        server.shutdown()
