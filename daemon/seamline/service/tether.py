"""Has the system end a worker when its daemon dies, even if the worker is too frozen to notice."""

import ctypes
import functools
import signal
import sys
from typing import Any

if sys.platform == "win32":
    from ctypes import wintypes

    SPAWN_OPTIONS: dict[str, Any] = {}

    _EXTENDED_LIMITS, _KILL_ON_CLOSE, _SILENT_BREAKAWAY = 9, 0x2000, 0x1000
    _SET_QUOTA_AND_TERMINATE = 0x0101
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE

    @functools.cache
    def _job() -> wintypes.HANDLE:
        """Its handle closes when the daemon ends. A worker's own children, as pip, stay out."""
        job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
        # A 64-bit JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose flags follow two 64-bit times.
        limits = (wintypes.DWORD * 36)()
        limits[4] = _KILL_ON_CLOSE | _SILENT_BREAKAWAY
        _kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        return job

else:
    # A stopped process is sent SIGHUP once no member of its group has a parent in the session.
    SPAWN_OPTIONS: dict[str, Any] = {"process_group": 0}

_PR_SET_PDEATHSIG = 1


def hold(pid: int) -> None:
    """The daemon's part, for a worker that it started with `SPAWN_OPTIONS`."""
    if sys.platform == "win32":
        process = wintypes.HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        _kernel.AssignProcessToJobObject(_job(), process)
        _kernel.CloseHandle(process)


def follow() -> None:
    """The worker's part."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
