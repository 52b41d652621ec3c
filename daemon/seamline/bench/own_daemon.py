"""A daemon apart from the user's, and the memory that it holds with and without its models."""

import contextlib
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import psutil

from seamline.service import client, lifecycle


@contextlib.contextmanager
def own_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, SEAMLINE_HOME=home):
        try:
            yield Path(home)
        finally:
            lifecycle.stop()


def resident_bytes(text: str) -> dict[str, int]:
    """Of the daemon and its worker together, with its tray icon if this desktop shows one."""
    with own_home():
        daemon = lifecycle.start()
        process = psutil.Process(daemon.pid)
        client.ask(daemon, {"type": "check", "text": text})
        loaded = sum(each.memory_info().rss for each in (process, *process.children()))
        client.ask(daemon, {"type": "unload"})
        while process.children():
            time.sleep(0.1)
        return {"loaded": loaded, "unloaded": process.memory_info().rss}
