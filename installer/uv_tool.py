"""Fetches the pinned uv into the user's data folder, as with-uv.sh and get-uv.ps1 do."""

import hashlib
import http.client
import io
import os
import platform
import sys
import urllib.request
import zipfile
from pathlib import Path

from steps import ROOT, SetupError, say, step

_HOST = "https://files.pythonhosted.org"


def program_folder() -> Path:
    """The same as `seamline.desktop.installation.folder`, which cannot be imported yet."""
    if (ROOT / "installation.json").exists():
        return ROOT.parent
    if home := os.environ.get("SEAMLINE_HOME"):
        return Path(home).expanduser().absolute() / "program"
    if sys.platform == "win32":
        data = Path(os.environ["LOCALAPPDATA"])
    elif sys.platform == "darwin":
        data = Path.home() / "Library/Application Support"
    else:
        data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    return data / "seamline" / "program"


def cache_folder() -> Path:
    return program_folder() / "cache"


def fetch() -> Path:
    wanted, path = _pin()
    name = "uv.exe" if sys.platform == "win32" else "uv"
    program = program_folder() / f"uv-{wanted[:8]}" / name
    if program.exists():
        return program
    address = f"{os.environ.get('SEAMLINE_UV_MIRROR') or _HOST}/{path}"
    say("Downloading uv...")
    try:
        with urllib.request.urlopen(address, timeout=60) as response:
            wheel = response.read()
    except (OSError, http.client.HTTPException) as error:
        raise SetupError(
            f"uv could not be downloaded from {address}: {error}. Check the network, or use the "
            "install script for your system."
        ) from error
    if hashlib.sha256(wheel).hexdigest() != wanted:
        raise SetupError("The download of uv does not have the expected hash, so it was not run.")
    with zipfile.ZipFile(io.BytesIO(wheel)) as files:
        (member,) = (file for file in files.namelist() if file.endswith(f"/scripts/{name}"))
        program.parent.mkdir(parents=True, exist_ok=True)
        (draft := program.with_suffix(".part")).write_bytes(files.read(member))
    draft.chmod(0o755)
    return draft.replace(program)


def run(purpose: str, *args: str | Path) -> None:
    defaults = {
        "UV_CACHE_DIR": str(cache_folder()),
        # A school's proxy may sign with a certificate that only the system knows.
        "UV_SYSTEM_CERTS": "1",
        "UV_DEFAULT_INDEX": os.environ.get("PIP_INDEX_URL"),
        "UV_FIND_LINKS": ",".join(os.environ.get("PIP_FIND_LINKS", "").split()),
    }
    variables = {name: value for name, value in defaults.items() if value} | dict(os.environ)
    quietly = [] if sys.stderr.isatty() else ["--quiet"]
    remedy = "It needs the network, and room on the disk."
    step(purpose, fetch(), *quietly, *args, remedy=remedy, variables=variables)


def _pin() -> tuple[str, str]:
    system = "Windows" if sys.platform == "win32" else f"{platform.system()}-{platform.machine()}"
    for line in (ROOT / "installer" / "uv.txt").read_text().splitlines():
        name, sha256, path, *_ = line.split()
        if name == system:
            return sha256, path
    raise SetupError(f"Seamline does not run on {system}.")
