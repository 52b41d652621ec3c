"""Finding, starting and stopping this user's daemon.

A daemon holds daemon.lock for as long as it lives. That alone says whether one is running, and
daemon.json only saves looking for its process.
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
from http import HTTPStatus
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock, Timeout

from seamline import settings, storage
from seamline.errors import SeamlineError
from seamline.settings import config_folder, log_folder

_START_SECONDS = 60
_STOP_SECONDS = 10
_PATH_VARIABLES = ("SEAMLINE_HOME", "HF_HOME", "HF_HUB_CACHE", "HF_ASSETS_CACHE")


@dataclass(frozen=True)
class Daemon:
    port: int
    pid: int

    def health(self) -> dict[str, Any]:
        seconds = settings.frozen_seconds()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=seconds)
        try:
            connection.request("GET", "/health")
            if (response := connection.getresponse()).status != HTTPStatus.OK:
                raise OSError(f"{response.status} {response.reason}")
            return dict(json.load(response))
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise no_answer(error) from error
        finally:
            connection.close()


def no_answer(cause: Exception) -> SeamlineError:
    return SeamlineError(
        "daemon_failed",
        f"The daemon does not answer ({cause}). `seamline start` replaces it. See {log_file()}.",
    )


def describe() -> dict[str, Any] | None:
    """Where the daemon is, and its health. One that does not answer is `failed`, and no error."""
    if not (daemon := find()):
        return None
    about = {"running": True, "port": daemon.port, "pid": daemon.pid}
    try:
        return about | {"answers": True} | daemon.health()
    except SeamlineError as error:
        unknown = dict.fromkeys(("model", "device", "precision", "tray", "no_tray"))
        return about | unknown | {"answers": False, "status": "failed", "message": error.message}


def log_file() -> Path:
    return log_folder() / "daemon.log"


def _start_log() -> Path:
    """What the last daemon printed, which says why if it failed before it could log."""
    return log_folder() / "start.log"


def _address_file() -> Path:
    return config_folder() / "daemon.json"


def _acquire(name: str, timeout: float) -> contextlib.AbstractContextManager[object] | None:
    with contextlib.suppress(Timeout), storage.writing(config_folder()):
        config_folder().mkdir(parents=True, exist_ok=True)
        return FileLock(config_folder() / f"{name}.lock", timeout=timeout).acquire()
    return None


def _is_gone(within: float = 0) -> bool:
    if not (held := _acquire("daemon", within)):
        return False
    with held:
        _address_file().unlink(missing_ok=True)
    return True


@contextlib.contextmanager
def sole_daemon() -> Iterator[None]:
    # `find` holds the lock for an instant.
    if not (held := _acquire("daemon", timeout=1)):
        message = "Seamline is running already. `seamline stop` stops it."
        raise SeamlineError("daemon_failed", message)
    with held:
        _address_file().unlink(missing_ok=True)
        yield


def announce(port: int) -> None:
    address = {"format": 1, "port": port, "pid": os.getpid()}
    storage.write_text(_address_file(), json.dumps(address))


def find() -> Daemon | None:
    return None if _is_gone() else _announced() or _found_by_its_lock()


def _announced() -> Daemon | None:
    with contextlib.suppress(OSError, ValueError):
        match json.loads(_address_file().read_bytes()):
            case {"port": int(port), "pid": int(pid)} if 0 < port < 2**16 and pid > 0:
                return Daemon(port, pid)
    return None


def _found_by_its_lock() -> Daemon | None:
    if process := _lock_holder():
        with contextlib.suppress(psutil.Error):
            for socket in process.net_connections("tcp4"):
                if socket.status == psutil.CONN_LISTEN:
                    return Daemon(socket.laddr.port, process.pid)
    return None


def _lock_holder() -> psutil.Process | None:
    lock = (config_folder() / "daemon.lock").resolve()
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if "serve" in process.cmdline() and lock in (
                Path(f.path) for f in process.open_files()
            ):
                return process
    return None


def start() -> Daemon:
    """Return the running daemon, or start one that outlives this process."""
    if not (held := _acquire("start", timeout=_START_SECONDS + _STOP_SECONDS)):
        message = "Another program began to start Seamline, and is stuck. End it, and try again."
        raise SeamlineError("daemon_failed", message)
    with held:
        if daemon := find():
            return daemon
        process = _spawn()
        deadline = time.monotonic() + _START_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
            if not _is_gone() and (daemon := _announced()):
                return daemon
    last = _start_log().read_text(errors="replace").strip().rpartition("\n")[2]
    cause = last.removeprefix("seamline: ") or "it gave no reason."
    raise SeamlineError("daemon_failed", f"The daemon did not start: {cause} (see {_start_log()})")


def _spawn() -> subprocess.Popen[bytes]:
    with storage.writing(path := _start_log()):
        path.parent.mkdir(parents=True, exist_ok=True)
        # On a full disk this fails, or takes a block in which the daemon can say why it fails.
        path.write_bytes(b"\n")
    detached: list[dict[str, Any]] = [{"start_new_session": True}]
    if sys.platform == "win32":
        # Firefox ends its native host's whole job, but not every job allows a way out.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        detached = [{"creationflags": flags | f} for f in (subprocess.CREATE_BREAKAWAY_FROM_JOB, 0)]
    command = [sys.executable, "-P", "-m", "seamline", "serve", "--tray", "--quiet"]
    with path.open("ab") as log:
        common: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        # The caller's folder may be deleted later, and on Windows could not be while in use.
        common |= {"cwd": Path(sys.executable).anchor, "env": _with_absolute_paths()}
        for options in detached[:-1]:
            with contextlib.suppress(PermissionError):
                return subprocess.Popen(command, **common, **options)
        return subprocess.Popen(command, **common, **detached[-1])


def _with_absolute_paths() -> dict[str, str]:
    variables = dict(os.environ)
    for name in filter(variables.get, _PATH_VARIABLES):
        variables[name] = os.path.abspath(os.path.expanduser(variables[name]))
    if paths := variables.get("PYTHONPATH"):
        variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, paths.split(os.pathsep)))
    return variables


def stop() -> bool:
    """Return whether there was a daemon to stop."""
    if _is_gone(within=0.2):
        return False
    with contextlib.suppress(psutil.Error):
        if process := psutil.Process(daemon.pid) if (daemon := _announced()) else _lock_holder():
            process.terminate()
            # A suspended process would not act on that.
            process.resume()
            if not _is_gone(within=_STOP_SECONDS):
                process.kill()
    if not _is_gone(within=_STOP_SECONDS):
        raise SeamlineError(
            "daemon_failed", "Seamline is running, and cannot be stopped. Restart the computer."
        )
    return True
