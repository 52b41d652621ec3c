"""Sentences with model-labelled graphs, and a small server whose answers a test decides."""

import contextlib
import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from samples import HUMAN_PARAGRAPHS, MACHINE_SENTENCES
from seamline.text.document import count_words, prepare

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
GRAPHS = {
    f"The {animal} {verb}s.": f"(v / {verb}-01 :ARG0 (a / {animal}))"
    for animal in ("cat", "dog", "boy", "girl", "bird")
    for verb in ("sleep", "eat", "sing", "walk")
}
HUMAN_SENTENCE = next(
    p.text for p in prepare(" ".join(HUMAN_PARAGRAPHS)).prose if 17 < count_words(p.text) < 27
)
_MAIN_CLAUSES = [
    "(u / useful-05 :ARG1 (t / this))",
    "(p / play-01 :ARG0 (s / structure))",
    "(s / streamline-01 :ARG0 (d / developer))",
    "(f / foster-01 :ARG0 (u / understanding))",
    "(u / underscore-01 :ARG0 (p / principle))",
]
LONG_GRAPHS = dict(zip([HUMAN_SENTENCE, *MACHINE_SENTENCES], _MAIN_CLAUSES, strict=True))
SENTENCES = "The cat sleeps. The dog eats. The boy sings. The girl sleeps. The dog sings."
REPHRASINGS = ["The cat sleeps. The bird eats. The boy sings.", "The girl walks. The cat sleeps."]


def completion(content):
    return json.dumps({"choices": [{"message": {"content": content}}]}).encode()


def write_graphs(path, graphs=GRAPHS):
    path.write_text("".join(f"# ::snt {words}\n{graph}\n\n" for words, graph in graphs.items()))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, sent))
        self.server.awake.wait()
        (status, headers), body = self.server.answer, next(self.server.bodies)
        if callable(body):
            status, body = body(json.loads(sent))
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        # A deep check that was cancelled has hung up.
        with contextlib.suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def answering(body, status=200, headers=()):
    """A list of bodies is sent in turn. A function gives the status and body for a request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answer, server.requests = (status, dict(headers)), []
        server.bodies = itertools.cycle(body if isinstance(body, list) else [body])
        server.awake = threading.Event()
        server.awake.set()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.awake.set()
            server.shutdown()
