"""constraints.txt leads to wheels on each system, with no version left open."""

import functools
import json
import os
import runpy
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import installers
from installers import run
from samples import MIXED, ROOT

_WITH_TORCH = ("tray", "dart", "train")
_WITH_CUDA = (*_WITH_TORCH, "quantize")
# For each of uv's targets, the extras that install there, and its `sys.platform`.
_SYSTEMS = {
    "x86_64-pc-windows-msvc": (_WITH_CUDA, "win32"),
    "x86_64-manylinux_2_28": (_WITH_CUDA, "linux"),
    "aarch64-manylinux_2_28": (_WITH_CUDA, "linux"),
    "aarch64-apple-darwin": (_WITH_TORCH, "darwin"),
    "x86_64-apple-darwin": (("tray",), "darwin"),
}
LOCK = [
    Requirement(line)
    for line in (ROOT / "constraints.txt").read_text().splitlines()
    if not line.startswith("#")
]


@pytest.fixture(scope="module")
def uv(tmp_path_factory):
    return installers.uv(tmp_path_factory.mktemp("uv"))


@pytest.fixture(scope="module")
def resolved(uv, tmp_path_factory):
    """For each set of extras, a file that lists its packages and their wheels on every system."""

    def resolve(extras):
        file = tmp_path_factory.mktemp("lock") / "pylock.toml"
        run(
            *(*uv, "pip", "compile", "pyproject.toml", "-c", "constraints.txt", "-o", file),
            *("--universal", "--python-version=3.11", *(f"--extra={extra}" for extra in extras)),
            *("--python", sys.executable),
            cwd=ROOT,
        )
        return file

    return functools.cache(resolve)


@pytest.mark.parametrize("target", _SYSTEMS)
def test_the_lock_resolves_to_wheels_in_each_python(target, uv, resolved, tmp_path, monkeypatch):
    monkeypatch.setenv("MACOSX_DEPLOYMENT_TARGET", "13.0")
    extras, platform = _SYSTEMS[target]
    pythons = runpy.run_path(ROOT / "installer/interpreter.py")
    for minor in range(pythons["OLDEST"][1], pythons["newest"](platform)[1] + 1):
        run(
            *(*uv, "pip", "install", "--dry-run", "--offline", "-r", resolved(extras)),
            *(f"--python-platform={target}", f"--python-version=3.{minor}", "--target", tmp_path),
            *("--only-binary=:all:", "--no-binary=smatch", "--python", sys.executable),
        )


def test_the_lock_leaves_no_version_open_but_those_of_cuda(resolved):
    packages = tomllib.loads(resolved(_WITH_CUDA).read_text())["packages"]
    names = {p["name"] for p in packages if "== 'emscripten'" not in p.get("marker", "")}
    unpinned = names - {canonicalize_name(pin.name) for pin in LOCK}
    assert "onnxruntime" in names
    assert [name for name in unpinned if not name.startswith(("nvidia", "cuda", "triton"))] == []


def test_the_older_onnxruntime_of_macs_gives_the_same_results(uv, tmp_path, detector):
    mac = {"sys_platform": "darwin"}
    (pin,) = (pin for pin in LOCK if pin.name == "onnxruntime" and pin.marker.evaluate(mac))
    package = ("--no-deps", f"onnxruntime{pin.specifier}")
    run(*uv, "pip", "install", "--python", sys.executable, "--target", tmp_path, *package)
    expected = detector.check(MIXED)
    path = os.pathsep.join([str(tmp_path), str(ROOT / "daemon")])
    check = (sys.executable, "-m", "seamline", "check", "-", "--json", "--model", expected["model"])
    result = json.loads(run(*check, input=MIXED, env=os.environ | {"PYTHONPATH": path}))
    assert result["verdict"] == expected["verdict"]
    assert [sentence["machine"] for sentence in result["sentences"]] == pytest.approx(
        [sentence["machine"] for sentence in expected["sentences"]], abs=0.02
    )
