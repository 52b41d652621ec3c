"""Chooses the build of torch. PyPI's is CPU-only on Windows, and gigabytes of CUDA on Linux."""

import contextlib
import http.client
import os
import platform
import re
import shutil
import subprocess
import sys
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from steps import SetupError, say

NEEDED_BY = {"torch", "quantize", "train", "bench", "dart", "test"}
"""The extras that bring torch."""

LONGEST_FOLDER = 259 - len("\\Lib\\site-packages\\") - 173
"""The longest path of an environment on Windows that leaves room for that of torch's licences."""

_INDEX = "https://download.pytorch.org/whl"


class _Build(NamedTuple):
    name: str
    oldest_cuda: tuple[int, int]
    """That the driver must support."""
    oldest_card: float
    newest_card: float
    """As compute capabilities, from the table in torch/cuda/__init__.py."""
    platforms: tuple[str, ...] = ("linux", "win32")


_CUDA_BUILDS = (
    _Build("cu130", (13, 0), 7.5, 12.9),
    _Build("cu126", (12, 0), 5.0, 9.9),
    _Build("cu129", (12, 8), 7.5, 12.9, ("linux",)),
)
_ON_PYPI = {"linux": "cu130", "darwin": "mps"}


def gpu() -> str | None:
    """`mps`, the name of the CUDA build that both the card and its driver can run, or None."""
    if sys.platform == "darwin":
        recent = int(platform.mac_ver()[0].partition(".")[0]) >= 14
        return "mps" if platform.machine() == "arm64" and recent else None
    driver = re.search(r"CUDA[\w ]*Version: *(\d+)\.(\d+)", _ask_driver())
    if not driver:
        return None
    cards = re.findall(r"\d+\.\d+", _ask_driver("--query-gpu=compute_cap", "--format=csv,noheader"))
    # CUDA numbers the fastest card first, and torch uses that one.
    card, cuda = max(map(float, cards), default=0), (int(driver[1]), int(driver[2]))
    for build in _CUDA_BUILDS:
        fits = build.oldest_card <= card <= build.newest_card and cuda >= build.oldest_cuda
        if fits and sys.platform in build.platforms:
            return build.name
    return None


def extras_for(build: str | None) -> set[str]:
    return {"torch" if build == "mps" else "quantize"} if build else set()


def install(build: str | None, installer: Callable[..., None]) -> bool:
    """Where PyPI's torch is not the best, give `installer` the arguments for PyTorch's own.

    Return whether the torch that the extras will then find or bring suits `build`.
    """
    if sys.platform == "darwin" and platform.machine() != "arm64":
        raise SetupError("This needs PyTorch, which is no longer made for Intel Macs.")
    if sys.platform == "darwin" or (sys.platform == "win32" and not build):
        return True
    index = f"{os.environ.get('SEAMLINE_TORCH_INDEX') or _INDEX}/{build or 'cpu'}"
    try:
        urllib.request.urlopen(f"{index}/torch/", timeout=5).close()
        # That index may lack the locked versions of what torch needs, so they come from PyPI.
        installer("--no-deps", "--index-url", index, "torch")
    except (OSError, http.client.HTTPException, SetupError):
        suits = build in (None, _ON_PYPI.get(sys.platform))
        if not suits:
            outcome = "PyPI's cannot use this GPU. Run the installer again later."
        else:
            outcome = "PyPI's is used" + ("." if build else ", which may bring gigabytes of CUDA.")
        say(f"torch could not be had from PyTorch's own index. {outcome}")
        return suits
    return True


def require_room(environment: Path) -> None:
    """pip, unlike uv, fails halfway through torch if Windows limits the length of paths."""
    if sys.platform != "win32" or len(str(environment)) <= LONGEST_FOLDER:
        return
    import winreg

    name = r"SYSTEM\CurrentControlSet\Control\FileSystem"
    with contextlib.suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, name) as key:
        if winreg.QueryValueEx(key, "LongPathsEnabled")[0]:
            return
    raise SetupError(
        f"The path of {environment.parent} is too long for torch's files. Move that folder to a "
        "shorter one, such as C:\\seamline."
    )


def _ask_driver(*options: str) -> str:
    if not (tool := shutil.which("nvidia-smi")):
        return ""
    try:
        return subprocess.check_output([tool, *options], text=True, errors="replace", timeout=30)
    except (OSError, subprocess.SubprocessError):
        return ""
