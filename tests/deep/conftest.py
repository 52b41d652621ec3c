import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest

from seamline.backbones import hub
from seamline.cli.main import main
from seamline.dart.adapter import Adapter
from seamline.dart.choices import Choices
from seamline.dart.server_rephraser import Server

from .data import CHAT_MODEL, LONG_GRAPHS, REPHRASINGS, answering, completion, write_graphs


@pytest.fixture(scope="session", autouse=True)
def _parsers_are_not_kept():
    """Those that the tests make would pile up in the Hugging Face cache."""

    def parsers():
        return {*hub.root().glob("*/*/amr-*"), *hub.root().glob("amrlib/*")}

    before = parsers()
    yield
    for path in parsers() - before:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The folder of a parser that has learnt a few sentences by heart."""
    folder = tmp_path_factory.mktemp("parser")
    write_graphs(folder / "graphs.txt")
    write_graphs(folder / "silver.txt", LONG_GRAPHS)
    places = ["--out", folder, "--work", folder / "work"]
    assert main([*map(str, ["train", "--parser", folder, "--epochs", 30, *places])]) == 0
    shutil.rmtree(folder / "work")
    return folder / "parser"


@pytest.fixture(scope="session")
def merged(trained):
    return Adapter.load(trained).merged(trained)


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
