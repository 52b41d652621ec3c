"""Chooses the build of torch. PyPI's is CPU-only on Windows, and gigabytes of CUDA on Linux."""

from __future__ import annotations

import http.client
import os
import platform
import re
import shutil
import subprocess
import sys
import urllib.request

_INDEX = "https://download.pytorch.org/whl"
# The oldest CUDA that a driver may support for each build, the newest first.
_CUDA_BUILDS = {13: "cu130", 12: "cu126"}


def gpu() -> str | None:
    """`mps`, the name of the CUDA build that the driver can run, or None."""
    if sys.platform == "darwin":
        return "mps" if platform.machine() == "arm64" else None
    if not (tool := shutil.which("nvidia-smi")):
        return None
    report = subprocess.run([tool], capture_output=True, text=True, errors="replace")
    found = re.search(r"CUDA[\w ]*Version: *(\d+)", report.stdout)
    if report.returncode or not found:
        return None
    return next((build for oldest, build in _CUDA_BUILDS.items() if int(found[1]) >= oldest), None)


def index(build: str | None) -> str | None:
    """PyTorch's own index for that GPU, if it is better than PyPI and can be reached."""
    if sys.platform == "darwin" or (sys.platform == "win32" and not build):
        return None
    address = f"{os.environ.get('SEAMLINE_TORCH_INDEX') or _INDEX}/{build or 'cpu'}"
    try:
        with urllib.request.urlopen(f"{address}/torch/", timeout=5):
            return address
    except (OSError, http.client.HTTPException):
        print(f"PyTorch's own index cannot be reached. {fallback(build)}", file=sys.stderr)
        return None


def fallback(build: str | None) -> str:
    if sys.platform == "win32":
        return "PyPI's torch is used, which cannot use the GPU. To try again, delete .venv."
    return "PyPI's torch is used" + ("." if build else ", which may bring gigabytes of CUDA.")
