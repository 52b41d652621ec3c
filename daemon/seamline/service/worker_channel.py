"""A worker process's end of its channel to the daemon.

Orders come on standard input and events go to standard output, one JSON object a line. An empty
line is a heartbeat.
"""

import contextlib
import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from seamline.service import tether, watchdog

Emit = Callable[[object], None]
"""Any thread may call it."""

_STD_INPUT_HANDLE = -10
_may_wait = threading.Event()
_may_wait.set()


def connect(on_order: Callable[[Any], None]) -> Emit:
    """`on_order` is called on another thread."""
    tether.follow()
    # On Windows, Ctrl-C reaches all of a console's processes. The daemon decides what follows.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    orders, events, writing = _take_input(), os.fdopen(os.dup(1), "w"), threading.Lock()
    # Whatever a library prints must not land among the events.
    os.dup2(2, 1)

    def write(line: str) -> None:
        with writing:
            print(line, file=events, flush=True)

    def listen() -> None:
        try:
            for line in orders:
                on_order(json.loads(line))
        finally:
            # The daemon is gone, however it went.
            os._exit(0)

    def beat() -> None:
        while _may_wait.wait():
            write("")
            time.sleep(watchdog.tick_seconds() / 2)

    for task in (listen, beat):
        threading.Thread(target=task, daemon=True).start()
    return lambda event: write(json.dumps(event))


@contextlib.contextmanager
def computing() -> Iterator[None]:
    """For work that waits for nothing. The heartbeat pauses, or it would hide a deadlock."""
    _may_wait.clear()
    try:
        yield
    finally:
        _may_wait.set()


def _take_input() -> BinaryIO:
    """Move the orders' pipe off standard input, which is left empty.

    The Fortran library in scipy and numpy inspects standard input as it loads. On Windows that
    waits for ever while another thread is reading the same pipe (numpy issue 24290).
    """
    orders = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # Under pythonw.exe the C runtime does not pass the change on to Windows.
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(0))
        ctypes.WinDLL("kernel32").SetStdHandle(_STD_INPUT_HANDLE, handle)
    return orders
