import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import psutil
import pytest

from samples import MIXED, ROOT
from seamline.desktop import browsers
from seamline.service import lifecycle, pairing


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The working tree as a repository of its own, so that uncommitted work is tested too."""
    folder = tmp_path_factory.mktemp("a clone")
    for name in run(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT
    ).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = (
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.test",
        "-c",
        "commit.gpgsign=false",
    )
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "Snapshot"]):
        run("git", *command, cwd=folder)
    return folder


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_installed_package_checks_text_and_finds_its_extension(kind, clone, tmp_path):
    package = f"git+{clone.as_uri()}"
    if kind == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, clone)
        (package,) = tmp_path.glob("*.whl")
    environment = tmp_path / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    run(sys.executable, "-m", "pip", "--python", environment, "install", "--no-deps", package)
    # Dependencies are borrowed. The installer's test below installs them for real.
    (site,) = environment.glob("lib/python*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    command = environment / "bin" / "seamline"
    for model in ("fast", "balanced"):
        result = run(command, "check", "-", "--json", "--model", model, input=MIXED, cwd=tmp_path)
        assert json.loads(result)["verdict"] == "mixed"
    extension = Path(run(command, "extension", cwd=tmp_path).strip())
    assert extension.is_relative_to(environment.resolve())
    assert json.loads((extension / "manifest.json").read_text())["manifest_version"] == 3


def test_the_installer_installs_upgrades_and_uninstalls(clone, home, tmp_path, monkeypatch):
    installer = (sys.executable, clone / "installer" / "run.py")
    (tmp_path / "essay.txt").write_text(MIXED)
    with monkeypatch.context() as patch:
        # pip's settings and cache are in the real home.
        patch.delenv("HOME")
        result = run(*installer, "check", "essay.txt", "--json", cwd=tmp_path)
    assert (json.loads(result)["verdict"], json.loads(result)["model"]) == ("mixed", "balanced")

    assert str(clone / "extension") in run(*installer)
    assert lifecycle.find().health()["service"] == "seamline"
    assert all(path.is_file() for path in browsers.manifest_paths().values())
    command = tmp_path / "user/.local/bin/seamline"
    run(command, "models", "use", "fast")
    run(command, "autostart", "on")
    first, secret = lifecycle.find(), pairing.secret()

    run(*installer)
    assert lifecycle.find().pid != first.pid
    assert (lifecycle.find().health()["model"], pairing.secret()) == ("fast", secret)
    assert run(command, "autostart") == "on\n"

    # The downloads that the other tests need are not the ones to be removed.
    (downloads := tmp_path / "assets/seamline").mkdir(parents=True)
    monkeypatch.setenv("HF_ASSETS_CACHE", str(downloads.parent))
    last = psutil.Process(lifecycle.find().pid)
    run(command, "uninstall")
    assert not last.is_running() or last.status() == "zombie"
    assert not any(path.exists() for path in (home, downloads, clone / ".venv"))
    assert [path for path in (tmp_path / "user").rglob("*") if not path.is_dir()] == []
