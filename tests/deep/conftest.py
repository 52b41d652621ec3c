import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest

from seamline.dart.choices import Choices
from seamline.dart.server_rephraser import Server

from .data import CHAT_MODEL, REPHRASINGS, answering, completion


@pytest.fixture(scope="session")
def merged():
    """The folder of the parser that ships."""
    return Choices().parser_folder()


@pytest.fixture
def rephraser(daemon, merged):
    """The daemon's deep checks are rephrased by this server, with replies that are known."""
    with answering([*map(completion, REPHRASINGS)]) as server:
        Choices(Server(server.url, "any"), merged).save()
        yield server


@pytest.fixture(scope="session")
def server():
    """The address of a real server that speaks OpenAI's API."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = Path(sys.executable).with_name("transformers")
    options = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen([program, "serve", CHAT_MODEL, *options]) as process:
        try:
            for _ in range(600):
                assert process.poll() is None
                try:
                    direct.open(f"http://127.0.0.1:{port}/health").close()
                    break
                except OSError:
                    time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()
