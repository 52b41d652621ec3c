"""Seamline as pip installs it, into an environment of the user's own."""

import json
import sys
import sysconfig
from pathlib import Path

import pytest

from installers import copy_of_the_project, run
from samples import MIXED


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = copy_of_the_project(tmp_path_factory.mktemp("a clone"))
    settings = ("user.name=test", "user.email=test@example.test", "commit.gpgsign=false")
    author = [word for setting in settings for word in ("-c", setting)]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "Snapshot"]):
        run("git", *command, cwd=folder)
    return folder


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_installed_package_checks_text_and_finds_its_extension(
    kind, clone, tmp_path, monkeypatch
):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    package = f"git+{clone.as_uri()}"
    if kind == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, clone)
        (package,) = tmp_path.glob("*.whl")
    environment = tmp_path / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    run(sys.executable, "-m", "pip", "--python", environment, "install", "--no-deps", package)
    # Dependencies are borrowed. The installer's tests install them for real.
    (site,) = environment.glob("lib/python*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    command = environment / "bin" / "seamline"
    for model in ("fast", "balanced"):
        result = run(command, "check", "-", "--json", "--model", model, input=MIXED, cwd=tmp_path)
        assert json.loads(result)["verdict"] == "mixed"
    extension = Path(run(command, "extension", cwd=tmp_path).strip())
    assert extension.is_relative_to(environment.resolve())
    assert json.loads((extension / "manifest.json").read_text())["manifest_version"] == 3
