"""Downloads one file, going on from where the last try stopped.

The hub's own client drops a partial file when its process ends, and cannot be stopped, so only its
session is used, for the user's proxies and certificates.
"""

import contextlib
import email.utils
import errno
import logging
import os
import queue
import re
import shutil
import threading
import time
import urllib.request
from collections.abc import Generator, Iterator, Mapping
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import constants, get_session

from seamline.backbones.checksums import File, is_whole
from seamline.errors import summary

_SILENT_SECONDS = 60
_TICK_SECONDS = 0.2
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
_TRIES = 6
# The hub counts requests over five minutes.
_LONGEST_WAIT_SECONDS = 330

_log = logging.getLogger(__name__)


def download(url: str, path: Path, expected: File) -> Generator[int, None, None]:
    """Yield the bytes so far, even while none come. Closing the generator stops the download.

    `path` appears only once it is right. Any failure is an OSError.
    """
    part = path.with_name(path.name + ".part")
    part.touch()
    missing = expected.size - part.stat().st_size
    if missing > (free := shutil.disk_usage(path.parent).free):
        need = f"the disk is full ({missing / 1e6:,.0f} MB are needed, and {free / 1e6:,.0f} free)"
        raise OSError(errno.ENOSPC, need)
    yield part.stat().st_size
    if missing > 0:
        with part.open("r+b") as file, _Transfer(url, file.seek(0, os.SEEK_END)) as transfer:
            for position, chunk in transfer:
                file.seek(position)
                file.write(chunk)
                if file.tell() > expected.size:
                    break
                yield file.tell()
    if part.stat().st_size < expected.size:
        raise OSError(f"{path.name} was cut short")
    if not is_whole(part, expected):
        part.unlink()
        raise OSError(f"{path.name} was not the file that the profile names, and was deleted")
    part.replace(path)


class _Transfer:
    """Reads the network on a thread of its own, so that a silent server cannot hold the caller."""

    def __init__(self, url: str, start: int) -> None:
        self._url, self._start = url, start
        self._arrived: queue.Queue[tuple[int, bytes] | Exception | None] = queue.Queue(16)
        self._abandoned = threading.Event()

    def __enter__(self) -> "_Transfer":
        threading.Thread(target=self._run, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._abandoned.set()

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        """Each chunk with its place in the file, and an empty one whenever none came for a tick."""
        end = self._start
        while True:
            try:
                item = self._arrived.get(timeout=_TICK_SECONDS)
            except queue.Empty:
                item = end, b""
            if item is None:
                return
            if isinstance(item, Exception):
                raise _explained(item) from item
            end = item[0] + len(item[1])
            yield item

    def _run(self) -> None:
        try:
            self._read()
        except Exception as error:
            # The hub's client passes on the errors of whichever HTTP library it uses.
            self._hand_over(error)
        else:
            self._hand_over(None)

    def _read(self) -> None:
        if constants.HF_HUB_OFFLINE:
            raise OSError("HF_HUB_OFFLINE is set")
        _respell_socks_proxies()
        headers = {"Accept-Encoding": "identity"}
        headers |= {"Range": f"bytes={self._start}-"} if self._start else {}
        for attempt in range(1, _TRIES + 1):
            with get_session().stream(
                "GET", self._url, headers=headers, follow_redirects=True, timeout=_SILENT_SECONDS
            ) as response:
                status = response.status_code
                if status in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
                    # A server that knows no ranges sends the whole file again.
                    position = 0 if status == HTTPStatus.OK else self._start
                    for chunk in response.iter_bytes():
                        if not self._hand_over((position, chunk)):
                            break
                        position += len(chunk)
                    return
            refusal = f"the server answered {status} {response.reason_phrase}"
            if status not in _BUSY or attempt == _TRIES:
                raise OSError(refusal)
            seconds = asked_wait(response.headers) or 2**attempt
            if seconds > _LONGEST_WAIT_SECONDS:
                raise OSError(f"{refusal}, and asks to wait {seconds / 60:,.0f} minutes")
            _log.warning("The download waits %.0f s, since %s.", seconds, refusal)
            if self._abandoned.wait(seconds):
                return

    def _hand_over(self, item: tuple[int, bytes] | Exception | None) -> bool:
        while not self._abandoned.is_set():
            with contextlib.suppress(queue.Full):
                self._arrived.put(item, timeout=_TICK_SECONDS)
                return True
        return False


def asked_wait(headers: Mapping[str, str]) -> float | None:
    """In seconds, by Retry-After in either of its forms, or by the hub's own RateLimit."""
    after = headers.get("Retry-After", "").strip()
    if after.isdecimal():
        return max(float(after), 1)
    if date := email.utils.parsedate_tz(after):
        return max(email.utils.mktime_tz(date) - time.time(), 1)
    reset = re.search(r";\s*t=(\d+)", headers.get("RateLimit", ""))
    return float(reset[1]) + 1 if reset else None


def _respell_socks_proxies() -> None:
    # GNOME writes socks://, and the HTTP library then refuses to start, even for another proxy.
    for name, value in list(os.environ.items()):
        if name.lower().endswith("_proxy") and value.startswith("socks://"):
            os.environ[name] = value.replace("socks", "socks5", 1)


def _explained(error: Exception) -> OSError:
    if isinstance(error, OSError):
        return OSError(error.strerror or str(error))
    # Its address may hold a password, so it is not given.
    proxied = urllib.request.getproxies().keys() & {"http", "https", "all"}
    way = "the connection, for which a proxy is set," if proxied else "the connection"
    return OSError(f"{way} failed ({summary(error)})")
