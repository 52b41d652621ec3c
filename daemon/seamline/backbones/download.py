"""Downloads one file, going on from where the last try stopped.

The hub's own client drops a partial file when its process ends, so only its session is used, for
the user's proxies and certificates.
"""

import errno
import shutil
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import constants, get_session

from seamline.backbones.checksums import File, is_whole

_SILENT_SECONDS = 60


def download(url: str, path: Path, expected: File) -> Iterator[int]:
    """Yield the bytes so far. `path` appears only once it is right. Any failure is an OSError."""
    part = path.with_name(path.name + ".part")
    part.touch()
    missing = expected.size - part.stat().st_size
    if missing > (free := shutil.disk_usage(path.parent).free):
        need = f"the disk is full ({missing / 1e6:,.0f} MB are needed, and {free / 1e6:,.0f} free)"
        raise OSError(errno.ENOSPC, need)
    yield part.stat().st_size
    if missing > 0:
        try:
            yield from _append(url, part, expected.size)
        except OSError:
            raise
        except Exception as error:
            # The hub's client passes on the errors of whichever HTTP library it uses.
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise OSError(f"the connection failed ({cause})") from error
    if part.stat().st_size < expected.size:
        raise OSError(f"{path.name} was cut short")
    if not is_whole(part, expected):
        part.unlink()
        raise OSError(f"{path.name} was not the file that the profile names, and was deleted")
    part.replace(path)


def _append(url: str, part: Path, size: int) -> Iterator[int]:
    if constants.HF_HUB_OFFLINE:
        raise OSError("HF_HUB_OFFLINE is set")
    start = part.stat().st_size
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with get_session().stream(
        "GET", url, headers=headers, follow_redirects=True, timeout=_SILENT_SECONDS
    ) as response:
        if response.status_code not in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
            raise OSError(f"the server answered {response.status_code} {response.reason_phrase}")
        # A server that knows no ranges sends the whole file again.
        with part.open(
            "ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb"
        ) as file:
            for chunk in response.iter_bytes():
                file.write(chunk)
                if file.tell() > size:
                    return
                yield file.tell()
