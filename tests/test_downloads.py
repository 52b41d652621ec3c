import json
import subprocess
import sys

import pytest

import hubs
from daemons import eventually, trusted
from samples import MIXED
from seamline.profiles import catalogue
from seamline.service import lifecycle


@pytest.fixture
def hub(home, tmp_path, monkeypatch):
    with hubs.serve(monkeypatch, tmp_path / "cache") as server:
        yield server


def seamline(*args):
    """In a process of its own, since the hub's client reads its variables once."""
    done = subprocess.run([sys.executable, "-m", "seamline", *args], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def installed():
    return "balanced" in [
        model["name"]
        for model in json.loads(seamline("models", "list", "--json")[1])
        if model["installed"]
    ]


@pytest.mark.parametrize("server", [None, "no ranges"])
def test_a_cut_download_is_no_model_and_goes_on_where_it_stopped(hub, server):
    hub.fault = "cut"
    status, said = seamline("models", "pull", "balanced")
    assert (status, installed()) == (1, False)
    assert "connection failed" in said
    hub.fault, hub.requests = server, []
    status, said = seamline("models", "pull", "balanced")
    assert (status, installed()) == (0, True)
    assert "100%" in said
    assert hub.requests == [("model.safetensors", hubs.CUT_AT)]


@pytest.mark.parametrize(
    ("fault", "words"), [("corrupt", "not the file that the profile names"), ("missing", "404")]
)
def test_a_wrong_file_is_refused_and_the_choice_stays(hub, fault, words):
    catalogue.use("fast")
    hub.fault = fault
    status, said = seamline("models", "use", "balanced")
    assert (status, installed(), catalogue.locate().name) == (1, False, "fast")
    assert words in said


def test_a_full_disk_and_no_network_are_named(hub, tmp_path):
    hub.fault = "missing"
    seamline("models", "pull", "balanced")
    (part,) = (tmp_path / "cache").rglob("*.part")
    part.unlink()
    part.symlink_to("/dev/full")
    hub.fault = None
    assert "No space left on device" in seamline("models", "pull", "balanced")[1]
    part.unlink()
    hub.shutdown()
    hub.server_close()
    assert "the connection failed" in seamline("models", "pull", "balanced")[1]
    assert not installed()


def test_a_file_that_went_bad_is_found_by_doctor_and_mended_by_pull(hub, tmp_path):
    seamline("models", "pull", "balanced")
    (weights,) = (tmp_path / "cache").rglob("model.safetensors")
    with weights.open("r+b") as file:
        file.write(b"rot")
    status, said = seamline("doctor")
    assert status == 1
    assert "model.safetensors is damaged\n            seamline models pull balanced" in said
    hub.requests = []
    assert seamline("models", "pull", "balanced")[0] == 0
    assert hub.requests == [("model.safetensors", 0)]
    catalogue.use("fast")
    assert seamline("models", "remove", "balanced")[0] == 0
    assert not weights.exists()


def test_fast_answers_and_says_so_until_the_default_has_arrived(hub):
    hub.fault = "slow"
    daemon = lifecycle.start()
    eventually(lambda: daemon.health()["downloads"].get("balanced", 0) > 0.3)
    with trusted(daemon.port) as client:
        result = client.check(MIXED)["result"]
        assert (result["model"], result["stands_in_for"]) == ("fast", "balanced")
        client.send(type="check", id="named", text=MIXED, model="balanced")
        eventually(lambda: client.receive()["stage"] == "downloading")
        hub.go_on.set()
        assert client.ending()["result"]["model"] == "balanced"
        hub.requests = []
        client.send(type="unload", id="unload")
        client.ending()
        result = client.check(MIXED)["result"]
    assert (result["model"], result["stands_in_for"], hub.requests) == ("balanced", None, [])


def test_a_failed_switch_leaves_the_old_model_working(hub):
    catalogue.use("fast")
    hub.fault = "cut"
    daemon = lifecycle.start()
    status, said = seamline("models", "use", "balanced")
    assert status == 1
    assert "could not be downloaded" in said
    assert "The switch to `balanced` failed" in daemon.health()["message"]
    with trusted(daemon.port) as client:
        result = client.check(MIXED)["result"]
    assert (result["model"], result["stands_in_for"]) == ("fast", None)


def test_a_later_choice_wins_over_one_that_is_still_downloading(hub):
    catalogue.use("fast")
    hub.fault = "slow"
    daemon = lifecycle.start()
    with trusted(daemon.port) as client:
        client.send(type="use_model", id="first", name="balanced")
        assert client.receive()["stage"] == "downloading"
        assert daemon.health()["switching_to"] == "balanced"
        client.send(type="use_model", id="second", name="fast")
        assert client.ending()["error"]["code"] == "cancelled"
        assert client.ending()["id"] == "second"
    assert (daemon.health()["switching_to"], daemon.health()["model"]) == (None, "fast")


def test_cancelling_a_switch_or_removing_its_model_stops_the_download(hub, tmp_path):
    catalogue.use("fast")
    hub.fault = "silent"
    daemon = lifecycle.start()

    def switch(client, id):
        hub.requests = []
        client.send(type="use_model", id=id, name="balanced")
        eventually(lambda: ("model.safetensors", 0) in hub.requests)

    def ending(client):
        message = client.ending()
        eventually(lambda: not daemon.health()["downloads"])
        state = [daemon.health()[field] for field in ("model", "switching_to", "message")]
        assert (message["error"]["code"], state) == ("cancelled", ["fast", None, None])
        return message["id"]

    with trusted(daemon.port) as client:
        switch(client, "first")
        client.send(type="cancel", id="first")
        assert ending(client) == "first"
        # It can begin only once the first has let go of the files.
        switch(client, "second")
        assert seamline("models", "remove", "balanced")[0] == 0
        assert ending(client) == "second"
    assert not list((tmp_path / "cache").rglob("*.json"))
