"""Finding, starting and stopping this user's daemon.

A daemon holds daemon.lock for as long as it lives, so a stale daemon.json is never believed.
"""

import contextlib
import http.client
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from seamline.errors import SeamlineError
from seamline.settings import config_folder, log_folder
from seamline.storage import write_text

_START_SECONDS = 60


@dataclass(frozen=True)
class Daemon:
    port: int
    pid: int

    def health(self) -> dict[str, Any]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=_START_SECONDS)
        try:
            connection.request("GET", "/health")
            return dict(json.load(connection.getresponse()))
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise SeamlineError(
                "daemon_failed", f"The daemon does not answer ({error}). See {log_file()}."
            ) from error
        finally:
            connection.close()


def log_file() -> Path:
    return log_folder() / "daemon.log"


def _start_log() -> Path:
    """What the last daemon printed, which says why if it failed before it could log."""
    return log_folder() / "start.log"


def _address_file() -> Path:
    return config_folder() / "daemon.json"


def _lock(name: str, timeout: float) -> FileLock:
    config_folder().mkdir(parents=True, exist_ok=True)
    return FileLock(config_folder() / f"{name}.lock", timeout=timeout)


@contextlib.contextmanager
def sole_daemon() -> Iterator[None]:
    try:
        # `find` holds the lock for an instant.
        held = _lock("daemon", timeout=1).acquire()
    except Timeout:
        raise SeamlineError(
            "daemon_failed", "Seamline is running already. `seamline stop` stops it."
        ) from None
    with held:
        _address_file().unlink(missing_ok=True)
        yield


def announce(port: int) -> None:
    write_text(_address_file(), json.dumps({"format": 1, "port": port, "pid": os.getpid()}))


def find() -> Daemon | None:
    with contextlib.suppress(Timeout), _lock("daemon", timeout=0):
        _address_file().unlink(missing_ok=True)
        return None
    try:
        address = json.loads(_address_file().read_bytes())
    except FileNotFoundError:
        return None
    return Daemon(address["port"], address["pid"])


def start() -> Daemon:
    """Return the running daemon, or start one that outlives this process."""
    with _lock("start", timeout=-1):
        if daemon := find():
            return daemon
        process = _spawn()
        deadline = time.monotonic() + _START_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
            if daemon := find():
                return daemon
    last = _start_log().read_text(errors="replace").strip().rpartition("\n")[2]
    raise SeamlineError("daemon_failed", f"The daemon did not start: {last} (see {_start_log()})")


def _spawn() -> subprocess.Popen[bytes]:
    path = _start_log()
    path.parent.mkdir(parents=True, exist_ok=True)
    detached: list[dict[str, Any]] = [{"start_new_session": True}]
    if sys.platform == "win32":
        # Firefox ends its native host's whole job, but not every job allows a way out.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        detached = [{"creationflags": flags | f} for f in (subprocess.CREATE_BREAKAWAY_FROM_JOB, 0)]
    command = [sys.executable, "-P", "-m", "seamline", "serve", "--tray", "--quiet"]
    with path.open("wb") as log:
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        for options in detached[:-1]:
            with contextlib.suppress(PermissionError):
                return subprocess.Popen(command, **streams, **options)
        return subprocess.Popen(command, **streams, **detached[-1])


def stop() -> bool:
    """Return whether there was a daemon to stop."""
    import psutil

    if not (daemon := find()):
        return False
    with contextlib.suppress(psutil.NoSuchProcess):
        process = psutil.Process(daemon.pid)
        for end in (process.terminate, process.kill):
            end()
            with contextlib.suppress(Timeout), _lock("daemon", timeout=10):
                break
    return True
