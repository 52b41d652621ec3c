"""A Windows 10 under Wine, whose user has an accent and a space in their name."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from installers import KEPT, run

USER = "José Núñez"
# Programs built with Rust get their random numbers from this library, which Wine 8 lacks.
_BCRYPTPRIMITIVES = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(void *, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) {
    return SystemFunction036(data, size);
}
"""


def from_conda_forge(name, package, *options):
    if not (folder := KEPT / name).exists():
        if not shutil.which("micromamba"):
            pytest.fail("These tests get Python and PowerShell from conda-forge, by micromamba.")
        try:
            run("micromamba", "create", "-y", "-p", folder, "-c", "conda-forge", *options, package)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
    return folder


class Wine:
    def __init__(self, folder, variables):
        self.drive = folder / "drive_c"
        self.home = self.drive / "users" / USER
        self.data = self.home / "AppData/Local/seamline"
        foreign = ("SEAMLINE_HOME", "PYTHONPATH", "HF_HOME", "PIP_FIND_LINKS", "SSL_CERT_DIR")
        self.env = {name: value for name, value in os.environ.items() if name not in foreign}
        self.env |= variables | {
            "WINEPREFIX": str(folder),
            "WINEDEBUG": "-all",
            # numpy needs more of the C library than Wine's own has. Python brings Microsoft's.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b",
            "USER": USER,
            "LC_ALL": "C.UTF-8",
            "PYTHONIOENCODING": "utf-8",
        }
        self.run("wineboot", "-i")
        # Wine links these to the real home folder.
        for link in filter(Path.is_symlink, self.home.iterdir()):
            link.unlink()
        self.run("winecfg", "-v", "win10")
        library = self.drive / "windows/system32/bcryptprimitives.dll"
        compiler = ("x86_64-w64-mingw32-gcc", "-shared", "-x", "c", "-", "-ladvapi32")
        run(*compiler, "-o", library, input=_BCRYPTPRIMITIVES)

    def path(self, path):
        """As Windows writes it."""
        return "C:\\" + str(path.relative_to(self.drive)).replace("/", "\\")

    def file(self, path):
        return self.drive / path.removeprefix("C:\\").replace("\\", "/")

    def attempt(self, *command, input=b"", cwd=None, **variables):
        """Give the exit status and the two outputs, though a daemon may keep those open."""
        words = [self.path(word) if isinstance(word, Path) else word for word in command]
        # Python under Wine can write to a pipe, and not to a file.
        with tempfile.NamedTemporaryFile() as out, tempfile.NamedTemporaryFile() as errors:
            relay = 'out=$1 errors=$2; shift 2; wine "$@" > >(cat >"$out") 2> >(cat >"$errors")'
            status = subprocess.run(
                [
                    "bash",
                    "-c",
                    f"{relay}; s=$?; sleep 0.5; exit $s",
                    "-",
                    out.name,
                    errors.name,
                    *words,
                ],
                input=input,
                cwd=cwd or self.drive.parent,
                env=self.env | variables,
                timeout=1200,
            ).returncode
            return status, out.read(), errors.read().decode(errors="replace")

    def run(self, *command, **options):
        status, out, errors = self.attempt(*command, **options)
        said = out.decode(errors="replace").replace("\r\n", "\n")
        assert status == 0, said + errors
        return said

    def registry(self, key):
        """The values of a key of the user's, by name, or None if there is no such key."""
        file = self.drive / "key.reg"
        if self.attempt("reg", "export", rf"HKCU\{key}", file, "/y")[0]:
            return None
        lines = (line.partition("=") for line in file.read_text("utf-16").splitlines())
        return {name.strip('"'): json.loads(value) for name, _, value in lines if value[:1] == '"'}

    def stop(self):
        subprocess.run(["wineserver", "--kill"], env=self.env)
