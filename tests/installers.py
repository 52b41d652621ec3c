"""What the installer's tests share: copies of the project, and local servers for its downloads."""

import contextlib
import functools
import hashlib
import io
import json
import platform
import shutil
import subprocess
import sys
import tarfile
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import platformdirs
import pytest

from samples import ROOT

RELEASE = "6fa2e3d"
THIS_SYSTEM = f"{platform.system()}-{platform.machine()}"
# Found before any test changes HOME.
KEPT = platformdirs.user_cache_path("seamline-tests")
"""For what is slow to fetch, between runs."""


def run(*command, input="", **options):
    done = subprocess.run(command, input=input, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def failure(*command, **options):
    done = subprocess.run(command, input="", capture_output=True, text=True, **options)
    assert done.returncode != 0, done.stdout + done.stderr
    return done.stderr


def copy_of_the_project(folder):
    """As "Download ZIP" gives it, but with uncommitted work too."""
    names = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def copy_of_the_release(folder):
    command = ["git", "archive", "--format=zip", "-0", RELEASE]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"needs commit {RELEASE} in the clone's history")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return folder


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Files, directory=folder)) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{http.server_port}"
        finally:
            http.shutdown()


def uv_pin(system):
    """The hash and the path of that system's uv."""
    lines = (ROOT / "installer/uv.txt").read_text().splitlines()
    return next(line.split()[1:] for line in lines if line.startswith(f"{system} "))


def offer_uv(mirror, system):
    """Put the real wheel, which pip fetches, where the installer will ask the mirror for it."""
    path = Path(uv_pin(system)[1])
    if not (KEPT / path.name).exists():
        _, version, *_, tags = path.stem.split("-")
        wheel = (f"--platform={tags.split('.')[0]}", "--no-deps", f"uv=={version}")
        run(sys.executable, "-m", "pip", "download", "--dest", KEPT, *wheel)
    (mirror / path).parent.mkdir(parents=True, exist_ok=True)
    return shutil.copy(KEPT / path.name, mirror / path)


def offer_python(mirror, address, contents, version, system):
    """Pack a Python as uv's own are packed, and return the address of a list that offers it.

    `contents` maps a path in the archive to the file or folder that goes there.
    """

    def needed(member):
        unused = {"__pycache__", "site-packages", "test", "idlelib", "ensurepip", "include"}
        heavy = member.name.endswith((".a", ".pdb", ".lib"))
        return None if heavy or unused & set(Path(member.name).parts) else member

    with tarfile.open(mirror / "python.tar.gz", "w:gz", compresslevel=0, dereference=True) as tar:
        for name, path in contents.items():
            tar.add(path, f"python/{name}", filter=needed)
    os_name, machine, libc = system
    entry = dict(zip(("major", "minor", "patch"), version, strict=True)) | {
        "name": "cpython",
        "arch": {"family": machine, "variant": None},
        "os": os_name,
        "libc": libc,
        "prerelease": "",
        "url": f"{address}/python.tar.gz",
        "sha256": hashlib.sha256((mirror / "python.tar.gz").read_bytes()).hexdigest(),
        "variant": None,
    }
    (mirror / "pythons.json").write_text(json.dumps({"python": entry}))
    return f"{address}/pythons.json"


def uv(folder):
    """The pinned program for this machine."""
    with zipfile.ZipFile(offer_uv(folder, THIS_SYSTEM)) as wheel:
        (name,) = (name for name in wheel.namelist() if name.endswith("/scripts/uv"))
        (folder / "uv").write_bytes(wheel.read(name))
    (folder / "uv").chmod(0o755)
    return folder / "uv", "--cache-dir", KEPT / "uv"
