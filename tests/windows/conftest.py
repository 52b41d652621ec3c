import os
import shutil

import pytest

import installers
from browser.screen import open_screen, running
from windows.wine import Wine, from_conda_forge

TRAYER = "trayer --edge top --align left --widthtype pixel --width 32 --height 32".split()


@pytest.fixture(scope="session", autouse=True)
def _only_when_asked_for(request):
    """Another -m, such as `not browser`, replaces the one that leaves these out."""
    if "windows" not in request.config.option.markexpr:
        pytest.skip("runs only with -m windows")


@pytest.fixture(scope="session")
def screen():
    with open_screen() as screen, running(TRAYER, env=screen.env):
        yield screen


@pytest.fixture(scope="session")
def windows_python():
    return from_conda_forge("windows-python", "python=3.11", "--platform=win-64")


@pytest.fixture(scope="session")
def mirror(tmp_path_factory, windows_python):
    """The variables that lead the downloads of uv and of a Python to a local server."""
    folder = tmp_path_factory.mktemp("mirror")
    installers.offer_uv(folder, "Windows")
    files = [*windows_python.glob("*.dll"), *windows_python.glob("*.exe")]
    contents = {
        path.name: path for path in [*files, windows_python / "Lib", windows_python / "DLLs"]
    }
    contents |= {f"DLLs/{path.name}": path for path in windows_python.glob("Library/bin/*.dll")}
    (about,) = windows_python.glob("conda-meta/python-3*.json")
    version = map(int, about.name.split("-")[1].split("."))
    with installers.serving(folder) as address:
        pythons = installers.offer_python(
            folder, address, contents, version, ("windows", "x86_64", "none")
        )
        yield {
            "SEAMLINE_UV_MIRROR": address,
            "UV_PYTHON_DOWNLOADS_JSON_URL": pythons,
            "NO_PROXY": "127.0.0.1",
        }


@pytest.fixture(scope="session")
def get_uv(mirror):
    """Wine has no PowerShell that works, so get-uv.ps1 runs in PowerShell for Linux."""
    powershell = from_conda_forge("powershell", "powershell") / "bin/pwsh"
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    variables = os.environ | mirror | quiet

    def get(download, destination, through=installers.run):
        script = download / "installer/get-uv.ps1"
        return through(powershell, "-NoProfile", "-File", script, destination, env=variables)

    return get


@pytest.fixture(scope="session")
def wine(tmp_path_factory, screen, mirror):
    folder = tmp_path_factory.mktemp("wine")
    cache = "Z:" + str(installers.KEPT / "windows-uv").replace("/", "\\")
    wine = Wine(folder, mirror | {"DISPLAY": screen.env["DISPLAY"], "UV_CACHE_DIR": cache})
    yield wine
    wine.stop()
    shutil.rmtree(folder)
