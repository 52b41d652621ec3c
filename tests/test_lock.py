"""constraints.txt leads to wheels on each system, with no version left open."""

import json
import os
import re
import runpy
import sys
from concurrent.futures import ThreadPoolExecutor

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
def resolutions(uv):
    """For each target, one for each Python. They run side by side, since they mostly wait."""
    interpreter = runpy.run_path(ROOT / "installer/interpreter.py")

    def resolve(target, minor):
        return run(
            *(*uv, "pip", "compile", "pyproject.toml", "-c", "constraints.txt"),
            *(f"--extra={extra}" for extra in _SYSTEMS[target][0]),
            *(f"--python-platform={target}", f"--python-version=3.{minor}"),
            *("--only-binary=:all:", "--no-binary=smatch", "--python", sys.executable),
            cwd=ROOT,
            env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"},
        )

    def minors(platform):
        return range(interpreter["OLDEST"][1], interpreter["newest"](platform)[1] + 1)

    with ThreadPoolExecutor(6) as pool:
        return {
            target: [pool.submit(resolve, target, minor) for minor in minors(platform)]
            for target, (_, platform) in _SYSTEMS.items()
        }


@pytest.mark.parametrize("target", _SYSTEMS)
def test_the_lock_resolves_to_wheels_in_each_python(target, resolutions):
    for resolution in resolutions[target]:
        names = set(re.findall(r"(?m)^(?!nvidia|cuda|triton)([\w.-]+)==", resolution.result()))
        assert "onnxruntime" in names
        assert names - {canonicalize_name(pin.name) for pin in LOCK} == set()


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
