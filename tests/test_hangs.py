"""Whatever freezes, fills up or goes missing, there is an answer that names it."""

import contextlib
import errno
import json
import os
import socket
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest

from daemons import eventually, has_ended, trusted, worker, worker_paused
from samples import HUMAN, MIXED, long_text
from seamline import SeamlineError, settings
from seamline.profiles import catalogue
from seamline.service import client, lifecycle
from seamline.service.turns import Turns
from seamline.text import language


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    """One that gives up on a silent worker or connection after two seconds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEAMLINE_HOME", str(tmp_path_factory.mktemp("daemon")))
        catalogue.use("fast")
        with pytest.MonkeyPatch.context() as briefly:
            briefly.setenv("SEAMLINE_FROZEN_SECONDS", "2")
            started = lifecycle.start()
        yield started
        lifecycle.stop()


@contextlib.contextmanager
def frozen(daemon, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("SEAMLINE_FROZEN_SECONDS", "1")
        (process := psutil.Process(daemon.pid)).suspend()
        try:
            yield
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.resume()


def test_a_frozen_worker_fails_its_check_with_advice_and_is_replaced(daemon):
    with trusted(daemon.port) as ours:
        with worker_paused() as process:
            error = ours.check(MIXED)["error"]
            assert has_ended(process)
        assert error["code"] == "worker_crashed"
        assert "(it froze). Try again" in error["message"]
        assert daemon.health()["status"] == "failed"
        assert ours.check(MIXED)["result"]["verdict"] == "mixed"


def test_a_frozen_batch_and_a_frozen_deep_check_are_given_up_too(daemon):
    ordinary = worker()
    with trusted(daemon.port) as ours:
        ours.send(type="open_batch", id="batch")
        ours.send(type="deep_check", id="deep", text=HUMAN)
        others = {ordinary}
        while len(others) < 3:
            process = eventually(lambda: set(ordinary.parent().children()) - others).pop()
            # Until it runs its own program, the daemon is waiting for it to start.
            eventually(lambda p=process: "serve" not in p.cmdline())
            process.suspend()
            others.add(process)
        errors = {message["id"]: message["error"] for message in (ours.ending(), ours.ending())}
    assert ["it froze" in errors[id]["message"] for id in ("batch", "deep")] == [True, True]
    assert ordinary.parent().children() == [ordinary]


def test_a_long_check_ends_while_three_clients_loop_short_ones(daemon):
    ended = threading.Event()

    def loop(name):
        count = 0
        with trusted(daemon.port) as ours:
            while not ended.is_set():
                count += 1
                assert ours.check(f"{name} {count}. {HUMAN}")["type"] == "result"
        return count

    with ThreadPoolExecutor() as pool, trusted(daemon.port) as ours:
        loops = [pool.submit(loop, name) for name in "ABC"]
        try:
            eventually(lambda: daemon.health()["status"] == "working")
            assert ours.check(long_text(2500))["type"] == "result"
        finally:
            ended.set()
    assert all(each.result() > 1 for each in loops)


def test_every_check_gets_turns_and_a_lone_short_one_waits_for_none():
    turns, taken = Turns(), []
    for number in range(60):
        taken.append(turns.pick({"long": 9000, "longer": 10_000, f"short {number}": 100}))
        turns.took(0.1)
    assert taken[:3] == ["short 0", "short 1", "short 2"]
    assert min(taken.count("long"), taken.count("longer")) >= 14


def test_silent_connections_crowd_out_nobody_and_are_closed(daemon):
    with contextlib.ExitStack() as stack:
        ours = stack.enter_context(trusted(daemon.port))
        address = "127.0.0.1", daemon.port
        silent = [stack.enter_context(socket.create_connection(address, 30)) for _ in range(200)]
        silent[-1].sendall(b"GET /health HTTP/1.1\r\n")
        assert daemon.health()["service"] == "seamline"
        assert client.ask(daemon, {"type": "ping"})["type"] == "pong"
        for each in silent:
            with contextlib.suppress(ConnectionResetError):
                assert each.recv(1) == b""
        assert ours.check(HUMAN)["type"] == "result"


def test_a_refusal_of_health_is_named_and_not_read_as_json():
    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(503)

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.handle_request).start()
        with pytest.raises(SeamlineError, match=r"does not answer \(503 Service Unavailable\)"):
            lifecycle.Daemon(server.server_port, 0).health()


def test_a_frozen_daemon_is_reported_with_the_remedy(daemon, monkeypatch, cli):
    with frozen(daemon, monkeypatch):
        status, _, said = cli("unload")
        report = json.loads(cli("status", "--json")[1])
    assert (status, report["status"], report["pid"]) == (1, "failed", daemon.pid)
    assert "`seamline start` replaces it" in said
    assert "`seamline start` replaces it" in report["message"]


def test_a_daemon_that_freezes_while_a_command_waits_ends_the_wait(daemon, monkeypatch):
    monkeypatch.setenv("SEAMLINE_FROZEN_SECONDS", "2")
    worker()
    with contextlib.ExitStack() as stack, pytest.raises(SeamlineError, match="does not answer"):

        def freeze(progress):
            if progress["stage"] == "queued":
                stack.enter_context(frozen(daemon, monkeypatch))

        client.ask(daemon, {"type": "check", "text": "Again. " + long_text(2000)}, freeze)


@pytest.mark.parametrize("stored", [None, "", "[]", '{"port": "x", "pid": 1}', '{"port": 1}'])
def test_the_daemon_is_found_whatever_became_of_its_address_file(daemon, cli, stored):
    path = settings.config_folder() / "daemon.json"
    path.unlink(missing_ok=True)
    if stored is not None:
        path.write_text(stored)
    assert json.loads(cli("status", "--json")[1])["port"] == daemon.port
    assert lifecycle.find() == daemon


def test_start_replaces_a_frozen_daemon_that_has_no_address_file(daemon, monkeypatch, cli):
    """The last to use this daemon."""
    old = worker(), psutil.Process(daemon.pid)
    (settings.config_folder() / "daemon.json").unlink(missing_ok=True)
    stop = lifecycle.stop

    def stop_and_be_patient():
        patch.setenv("SEAMLINE_FROZEN_SECONDS", "600")
        assert stop()

    with frozen(daemon, monkeypatch), monkeypatch.context() as patch:
        patch.setattr(lifecycle, "stop", stop_and_be_patient)
        old[0].suspend()
        status, _, said = cli("start")
    assert (status, "started anew" in said) == (0, True)
    eventually(lambda: all(map(has_ended, old)))
    assert lifecycle.find().pid != daemon.pid


def test_languages_are_told_apart_with_no_temporary_space(monkeypatch):
    text = "der hund schläft im garten"
    usual = language._identifier().rank(text)
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: open("/dev/full", "w+b"))  # noqa: SIM115
    assert language._identifier.__wrapped__().rank(text) == usual


def test_a_full_home_is_named_when_the_daemon_cannot_start(home, cli):
    (home / "logs").mkdir(parents=True)
    (home / "logs" / "start.log").symlink_to("/dev/full")
    status, _, said = cli("start")
    assert status == 1
    assert f"cannot write to {home / 'logs' / 'start.log'}: the disk is full. Make room" in said


@pytest.mark.parametrize("command", ["start", "stop", "serve", "models use fast"])
def test_a_read_only_home_is_named(home, cli, monkeypatch, command):
    def refuse(*_):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    with monkeypatch.context() as patch:
        patch.setattr(os, "mkdir", refuse)
        status, _, said = cli(*command.split())
    assert status == 1
    assert f"cannot write to {home}: the disk is read-only" in said
