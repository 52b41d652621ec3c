import json
import shutil

import psutil
import pytest

import seamline
from daemons import eventually, trusted, worker, worker_paused
from samples import HUMAN, MIXED, long_text
from seamline.profiles import catalogue
from seamline.service import lifecycle
from seamline.settings import Settings, bundled


def test_a_switch_drops_no_check_and_survives_a_restart(home, cli):
    catalogue.use("fast")
    with trusted(lifecycle.start().port) as client:
        client.send(type="check", id="long", text=long_text(6000))
        client.send(type="use_model", id="switch", name="balanced")
        endings = {message["id"]: message for message in (client.ending(), client.ending())}
        assert endings["long"]["result"]["model"] == "fast"
        assert [m["name"] for m in endings["switch"]["models"] if m["active"]] == ["balanced"]
        assert client.check(MIXED)["result"]["model"] == "balanced"
    assert cli("models", "use", "fast")[0] == 0
    assert lifecycle.find().health()["model"] == "fast"
    lifecycle.stop()
    assert lifecycle.start().health()["model"] == "fast"


def test_idle_models_unload_by_ending_their_process_and_come_back(home):
    Settings("fast", idle_minutes=0.03).save()
    process, daemon = worker(), lifecycle.find()
    eventually(lambda: not process.is_running())
    assert (daemon.health()["status"], psutil.Process(daemon.pid).children()) == ("idle", [])
    with trusted(daemon.port) as client:
        assert client.check(MIXED)["result"]["verdict"] == "mixed"


def test_unloading_waits_for_a_running_check(home, cli):
    catalogue.use("fast")
    with trusted(lifecycle.start().port) as client:
        with worker_paused() as process:
            client.send(type="check", id="a", text=MIXED)
            client.receive()
            assert cli("unload")[0] == 0
        assert client.ending()["result"]["verdict"] == "mixed"
    eventually(lambda: not process.is_running())


def test_an_added_profile_is_copied_whole_and_can_be_removed(home, cli, tmp_path):
    trained = shutil.copytree(bundled("models"), tmp_path / "trained")
    assert str(trained / "balanced") in cli("models", "add", trained)[2]
    assert "already" in cli("models", "add", trained / "balanced", "--name", "fast")[2]
    assert "a-z" in cli("models", "add", trained / "balanced", "--name", "../up")[2]
    assert "my-balanced" in cli("models", "add", trained / "balanced")[2]
    shutil.rmtree(trained)
    assert cli("models", "use", "my-balanced")[0] == 0
    assert seamline.check(HUMAN)["model"] == "my-balanced"

    assert "is in use" in cli("models", "remove", "my-balanced")[2]
    cli("models", "use", "fast")
    assert "`balanced` reads it too" in cli("models", "remove", "my-balanced")[2]
    assert "my-balanced" not in catalogue.names()
    assert catalogue.has_arrived("balanced")


def test_a_damaged_profile_is_not_added_and_does_not_hide_the_others(home, cli, tmp_path):
    mine = shutil.copytree(catalogue.named("fast"), tmp_path / "mine")
    cli("models", "add", mine, "--name", "kept")
    (mine / "encoder.onnx").write_bytes(b"cut")
    assert cli("models", "add", mine, "--name", "cut")[0] == 1
    assert [path.name for path in catalogue.added_folder().iterdir()] == ["kept"]
    (catalogue.named("kept") / "manifest.json").write_text("{")
    assert [entry["name"] for entry in catalogue.entries() if entry["problem"]] == ["kept"]
    assert "seamline models remove kept, then add it again" in cli("status")[1]
    assert cli("models", "remove", "kept")[0] == 0


@pytest.mark.parametrize(
    "stored", ["{", "[]", '{"format": 1}', '{"format": 1, "model": "fast", "idle_minutes": "x"}']
)
def test_damaged_settings_are_kept_aside_and_reported(cli, home, stored, caplog):
    home.mkdir()
    (home / "settings.json").write_text(stored)
    assert cli("models", "use", "fast")[0] == 0
    (aside,) = home.glob("settings.damaged-*.json")
    assert aside.read_text() == stored
    assert str(aside) in caplog.text
    assert str(aside) in cli("status")[1]


def test_a_newer_versions_settings_are_left_as_they_are(cli, home):
    home.mkdir()
    (home / "settings.json").write_text(stored := '{"format": 2, "model": "fast"}')
    status, _, err = cli("models", "use", "fast")
    assert (status, (home / "settings.json").read_text()) == (1, stored)
    assert "newer Seamline" in err


def test_saving_keeps_settings_that_this_version_does_not_know(cli, home):
    home.mkdir()
    (home / "settings.json").write_text('{"format": 1, "model": "balanced", "later": [1]}')
    cli("models", "use", "fast")
    assert json.loads((home / "settings.json").read_text())["later"] == [1]
