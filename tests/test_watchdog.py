"""What is taken for a frozen worker and what is not. It holds for every kind of worker."""

import asyncio
import os
import subprocess
import sys
import time

import psutil
import pytest

from daemons import eventually, has_ended
from samples import ROOT
from seamline.service import watchdog, worker_process
from seamline.service.worker_process import WorkerProcess


@pytest.fixture(autouse=True)
def _one_second(monkeypatch):
    monkeypatch.setenv("SEAMLINE_FROZEN_SECONDS", "1")
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)


def outcome(way, meanwhile=lambda _: None):
    """The worker's last event, or the cause of its crash."""

    async def run():
        said = asyncio.Queue()
        worker = WorkerProcess("odd_worker", said.put_nowait, said.put_nowait)
        first = await said.get()
        # On Windows, scipy's import hangs while the orders are being read from standard input.
        assert first["standard input"] == ""
        meanwhile(process := psutil.Process(first["pid"]))
        worker.send({"type": way})
        last = await said.get()
        await worker_process.end([worker])
        return last, process

    last, process = asyncio.run(asyncio.wait_for(run(), 60))
    eventually(lambda: has_ended(process))
    return last


@pytest.mark.parametrize("way", ["wait", "crawl"])
def test_a_worker_that_waits_or_is_merely_slow_is_left_alone(way):
    assert outcome(way) == {"done": True}


def test_a_computer_that_slept_has_no_frozen_worker():
    def sleep(process):
        process.suspend()
        time.sleep(1.5)
        # The daemon may well wake first.
        asyncio.get_running_loop().call_later(0.2, process.resume)

    assert outcome("nothing", sleep) == {"done": True}


def test_a_deadlocked_worker_is_frozen_though_its_other_threads_run():
    assert outcome("deadlock") == "it froze"


def test_a_worker_that_spins_in_one_step_is_given_up_in_the_end(monkeypatch):
    monkeypatch.setattr(watchdog, "_SILENT_TICKS", 10)
    assert "it was stuck" in outcome("spin")


def test_a_fault_in_handling_an_event_is_a_crash_and_not_a_silence():
    async def run():
        causes = []
        await WorkerProcess("odd_worker", lambda event: event["missing"], causes.append).task
        return causes

    assert asyncio.run(run()) == ["Seamline failed with KeyError. Its log says where."]


@pytest.mark.skipif(sys.platform != "linux", reason="it is Linux's own signal that ends it")
def test_a_worker_that_hangs_in_a_library_dies_with_its_daemon(monkeypatch):
    monkeypatch.setenv("SEAMLINE_FROZEN_SECONDS", "600")
    script = """if True:
        import asyncio
        from seamline.service.worker_process import WorkerProcess
        async def run():
            worker = WorkerProcess("odd_worker", print, print)
            worker.send({"type": "hang in a library"})
            await worker.task
        asyncio.run(run())"""
    with subprocess.Popen([sys.executable, "-uc", script], stdout=subprocess.PIPE) as daemon:
        eventually(lambda: b"hanging" in daemon.stdout.readline())
        (process,) = psutil.Process(daemon.pid).children()
        daemon.kill()
    eventually(lambda: has_ended(process), 10)
