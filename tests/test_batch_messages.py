import base64

import psutil
import pytest

from daemons import eventually, trusted
from samples import HUMAN, MIXED
from seamline import limits


def ask(client, type, **fields):
    """The answer, with what its progress carried."""
    client.send(type=type, id="b", **fields)
    rows, data = {}, ""
    while (message := client.receive())["type"] == "progress":
        rows |= message.get("rows", {})
        data += message.get("data", "")
    return message | {"rows": rows, "data": base64.b64decode(data)}


def add(client, name, data, offset=0, size=None):
    piece = base64.b64encode(data).decode()
    return ask(client, "add_file", name=name, data=piece, offset=offset, size=size or len(data))


def batch_processes(daemon):
    children = psutil.Process(daemon.pid).children()
    return [p for p in children if p.status() != "zombie" and "batch_worker" in p.cmdline()[-1]]


@pytest.fixture(scope="module")
def connection(daemon):
    with trusted(daemon.port) as client:
        yield client


@pytest.fixture
def client(connection):
    assert ask(connection, "open_batch")["type"] == "batch"
    return connection


def test_a_file_comes_in_pieces_and_is_saved_as_the_command_saves_it(client, cli, tmp_path):
    data = MIXED.encode()
    assert "added" not in add(client, "a.txt", data[:100], size=len(data))
    assert add(client, "a.txt", data[100:], 100, len(data))["rows"]["0"]["verdict"] == "Waiting"
    assert ask(client, "check_batch")["rows"]["0"]["tone"] == "machine"
    (tmp_path / "a.txt").write_bytes(data)
    cli("check", tmp_path / "a.txt", "--report", tmp_path / "out.html")
    saved = ask(client, "save_batch", format="html", row=0)
    assert (saved["name"], saved["data"]) == (
        "a.txt - report.html",
        (tmp_path / "out.html").read_bytes(),
    )


def test_pieces_out_of_order_are_refused_and_a_huge_file_need_not_be_sent(client):
    assert add(client, "a.txt", b"late", 50, 100)["error"]["code"] == "bad_request"
    assert add(client, "a.txt", b"too long", size=3)["error"]["code"] == "bad_request"
    huge = add(client, "a.txt", b"start", size=limits.MAX_FILE_BYTES + 1)
    assert (huge["added"], "50 MB" in huge["rows"]["0"]["notes"]) == (True, True)
    assert ask(client, "save_batch", format="html", row=1)["error"]["code"] == "bad_request"


def test_an_ordinary_check_does_not_wait_for_a_batch_which_ends_with_its_socket(daemon):
    others = batch_processes(daemon)
    with trusted(daemon.port) as client:
        assert ask(client, "check_batch")["error"]["message"] == "No batch is open."
        ask(client, "open_batch")
        add(client, "a.txt", MIXED.encode())
        (process,) = set(batch_processes(daemon)) - set(others)
        process.suspend()
        client.send(type="check_batch", id="b")
        assert client.check(HUMAN)["result"]["verdict"] == "human"
        client.send(type="cancel", id="b")
        assert client.ending()["error"]["code"] == "cancelled"
    eventually(lambda: not process.is_running())
