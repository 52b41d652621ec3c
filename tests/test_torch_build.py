import functools
import importlib
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from samples import ROOT


@pytest.fixture
def torch_build(monkeypatch, tmp_path):
    """With an index of its own, which has builds for the CPU and for CUDA 13."""
    for build in ("cpu", "cu130"):
        (tmp_path / build / "torch").mkdir(parents=True)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("SEAMLINE_TORCH_INDEX", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.syspath_prepend(ROOT / "installer")
        yield importlib.import_module("torch_build")
        server.shutdown()


@pytest.mark.parametrize(
    ("script", "build"),
    [
        ("echo '| Driver Version: 580.65   CUDA Version: 13.0 |'", "cu130"),
        ("echo '| Driver Version: 550.54   CUDA Version: 12.4 |'", "cu126"),
        ("echo '| Driver Version: 470.82   CUDA Version: 11.4 |'", None),
        ("echo 'No devices were found'; exit 6", None),
    ],
)
def test_the_cuda_build_is_one_that_the_driver_can_run(
    torch_build, tmp_path, monkeypatch, script, build
):
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert torch_build.gpu() == build


@pytest.mark.parametrize(
    ("platform", "build", "ending"),
    [
        ("linux", None, "/cpu"),
        ("win32", "cu130", "/cu130"),
        ("win32", None, None),
        ("darwin", "mps", None),
    ],
)
def test_pytorchs_index_is_used_where_pypi_has_the_wrong_build(
    torch_build, monkeypatch, platform, build, ending
):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        found = torch_build.index(build)
    assert found.endswith(ending) if ending else found is None


def test_an_index_that_cannot_be_had_is_said_to_be_passed_over(torch_build, capsys):
    assert torch_build.index("cu126") is None
    assert "PyPI's torch is used" in capsys.readouterr().err
