"""The real installer, run by a user whose name has an accent and a space."""

import contextlib
import json
import os
import platform
import shutil
import signal
import struct
import subprocess
import sys
import sysconfig
from pathlib import Path

import psutil
import pytest

import installers
from installers import failure, run
from samples import MIXED
from seamline.desktop import browsers, installation
from seamline.service import lifecycle, pairing

_TOOLS = "sh dirname uname grep cut mktemp rm curl sha256sum mkdir unzip chmod mv".split()


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    """The variables that lead uv's download, and Python's, to a local server."""
    folder = tmp_path_factory.mktemp("mirror")
    installers.offer_uv(folder, installers.THIS_SYSTEM)
    name = f"python{sysconfig.get_python_version()}"
    contents = {f"bin/{name}": sys.executable, f"lib/{name}": sysconfig.get_path("stdlib")}
    about = sys.version_info[:3], ("linux", platform.machine(), "gnu")
    with installers.serving(folder) as address:
        pythons = installers.offer_python(folder, address, contents, *about)
        yield {"SEAMLINE_UV_MIRROR": address, "UV_PYTHON_DOWNLOADS_JSON_URL": pythons}


@contextlib.contextmanager
def new_user(folder, mirror):
    """With no SEAMLINE_HOME, and with downloads that are not those of the other tests."""
    (home := folder / "José Núñez").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("XDG_")]:
            patch.delenv(name)
        for name in ("SEAMLINE_HOME", "PYTHONPATH", "HF_HOME"):
            patch.delenv(name, raising=False)
        own = {"HOME": home, "UV_CACHE_DIR": installers.KEPT / "uv", "NO_PROXY": "127.0.0.1"}
        for name, value in (mirror | own).items():
            patch.setenv(name, str(value))
        (settings := home / ".config/seamline/settings.json").parent.mkdir(parents=True)
        settings.write_text('{"format": 1, "model": "fast"}')
        try:
            yield patch
        finally:
            lifecycle.stop()


def seamline(*args, **options):
    return run(Path.home() / ".local/bin/seamline", *args, **options)


def pair_as_a_browser():
    host = json.loads(browsers.manifest_paths()["Chrome"].read_bytes())["path"]
    request = b'{"type":"pair","version":1}'
    reply = subprocess.check_output([host], input=struct.pack("=I", len(request)) + request)
    return json.loads(reply[4:])


def running_version():
    """The folder of the daemon that a browser reaches."""
    assert pair_as_a_browser() == {"port": lifecycle.find().port, "secret": pairing.secret()}
    return Path(psutil.Process(lifecycle.find().pid).cmdline()[0]).parents[2]


def versions():
    return sorted(installation.folder().glob("[0-9]*"))


@contextlib.contextmanager
def with_line_added(path, line):
    before = path.read_text()
    path.write_text(f"{before}{line}\n")
    try:
        yield
    finally:
        path.write_text(before)


@pytest.fixture(scope="class")
def download(tmp_path_factory, mirror):
    folder = tmp_path_factory.mktemp("user")
    download = installers.copy_of_the_project(folder / "Téléchargements & co/seamline (1)")
    (tools := folder / "tools").mkdir()
    for tool in _TOOLS:
        (tools / tool).symlink_to(shutil.which(tool))
    with new_user(folder, mirror) as patch:
        patch.setenv("PATH", str(tools))
        said = run(download / "install-linux.sh", cwd=download)
        assert f"load the extension from this folder.\n\n    {installation.folder()}" in said
        yield download


class TestWithNoPythonOnTheComputer:
    """The tests share one installation, which the last of them removes."""

    def test_it_runs_with_the_download_gone(self, download):
        moved = download.rename(download.with_name("moved"))
        assert not Path(psutil.Process(lifecycle.find().pid).cwd()).is_relative_to(moved)
        lifecycle.stop()
        assert running_version() == versions()[0]
        assert json.loads(seamline("check", "--json", "-", input=MIXED))["verdict"] == "mixed"
        assert (Path(seamline("extension").strip()) / "manifest.json").is_file()
        assert (versions()[0] / "env/bin/python").resolve().is_relative_to(installation.folder())
        moved.rename(download)

    def test_a_command_uses_the_installation_and_makes_no_other(self, download, tmp_path):
        (tmp_path / "essay.txt").write_text(MIXED)
        result = run(download / "install-linux.sh", "check", "essay.txt", "--json", cwd=tmp_path)
        assert json.loads(result)["verdict"] == "mixed"
        assert not (download / ".venv").exists()

    @pytest.mark.parametrize(
        ("file", "line", "cause"),
        [
            ("constraints.txt", "numpy==0.0.1", "Installing Seamline's packages failed"),
            ("daemon/seamline/errors.py", "raise ImportError", "Trying a check failed"),
            ("daemon/seamline/cli/daemon.py", "del start", "installed before is kept"),
        ],
    )
    def test_a_failed_upgrade_leaves_the_old_version_working(self, download, file, line, cause):
        before = versions()
        with with_line_added(download / file, line):
            assert cause in failure(download / "install-linux.sh")
        assert [running_version()] == versions() == before

    def test_a_killed_upgrade_leaves_the_old_version_and_a_rerun_finishes_it(self, download):
        old, extension = running_version(), Path(seamline("extension").strip())
        (download / "extension/icons/16.png").rename(download / "extension/icons/renamed.png")
        script, apart = download / "install-linux.sh", {"start_new_session": True, "text": True}
        with subprocess.Popen([script], stderr=subprocess.PIPE, **apart) as installer:
            assert any("packages" in line for line in installer.stderr)
            os.killpg(installer.pid, signal.SIGSTOP)
            second = failure(script)
            os.killpg(installer.pid, signal.SIGKILL)
        assert "running already" in second
        lifecycle.stop()
        assert running_version() == old

        assert f"reload the extension from this folder.\n\n    {extension}\n" in run(script)
        assert [running_version()] == versions() != [old]
        assert (extension / "icons/renamed.png").exists()
        assert not (extension / "icons/16.png").exists()

    def test_a_rerun_keeps_a_sound_installation_and_mends_a_damaged_one(self, download):
        before = versions()
        run(download / "install-linux.sh")
        assert versions() == before
        shutil.rmtree(next(before[0].glob("env/lib/*/site-packages/onnxruntime")))
        run(download / "install-linux.sh")
        assert [running_version()] == versions() != before

    def test_uninstalling_leaves_nothing(self, download):
        shutil.rmtree(download)
        last = psutil.Process(lifecycle.find().pid)
        seamline("uninstall")
        assert not last.is_running() or last.status() == "zombie"
        assert [path for path in Path.home().rglob("*") if not path.is_dir()] == []
        assert not installation.folder().parent.exists()


def test_the_released_version_upgrades_in_place(tmp_path, mirror):
    clone = installers.copy_of_the_release(tmp_path / "José's clone")
    installer = (sys.executable, clone / "installer/run.py")
    # uv lays down the release's packages, which would take that installer's pip a minute.
    uv = installers.uv(tmp_path)
    run(*uv, "venv", "--seed", "--python", sys.executable, cwd=clone)
    packages = ("-r", "pyproject.toml", "--extra=tray", "-c", "constraints.txt")
    run(*uv, "pip", "install", "--python", ".venv", *packages, cwd=clone)
    with new_user(tmp_path, mirror):
        run(*installer, "setup", "--autostart")
        seamline("models", "add", clone / "models/fast", "--name", "mine")
        seamline("models", "use", "mine")
        secret = pairing.secret()
        assert running_version() == clone

        for folder in ("daemon", "extension", "installer", "models"):
            shutil.rmtree(clone / folder)
        installers.copy_of_the_project(clone)
        # Until it is upgraded, a command brings the clone's own environment up to date.
        assert "mine" in run(*installer, "models", "list")
        assert next(clone.glob(".venv/lib/*/site-packages/*seamline.pth")).read_text().isascii()
        assert "The extension has moved" in run(*installer)

        shutil.rmtree(clone)
        lifecycle.stop()
        assert [running_version()] == versions()
        assert (pairing.secret(), seamline("autostart")) == (secret, "on\n")
        result = json.loads(seamline("check", "--json", "-", input=MIXED))
        assert (result["model"], result["verdict"]) == ("mine", "mixed")
