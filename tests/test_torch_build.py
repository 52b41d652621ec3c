import functools
import importlib.metadata
import platform
import sys
import unittest.mock
import zipfile
from pathlib import PureWindowsPath

import pytest

import installers
from samples import ROOT


@pytest.fixture
def torch_build(monkeypatch, tmp_path):
    """With an index of its own, which has builds for the CPU and for CUDA 13."""
    for build in ("cpu", "cu130"):
        (tmp_path / build / "torch").mkdir(parents=True)
    with installers.serving(tmp_path) as address:
        monkeypatch.setenv("SEAMLINE_TORCH_INDEX", address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.syspath_prepend(ROOT / "installer")
        yield importlib.import_module("torch_build")


def on(system, function, *args):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "platform", system)
        return function(*args)


@pytest.mark.parametrize(
    ("cuda", "cards", "build"),
    [
        ("13.0", "8.6", "cu130"),
        ("13.0", "12.0", "cu130"),
        ("13.0", "6.1", "cu126"),
        ("13.0", "7.0", "cu126"),
        ("13.0", "6.1 8.9", "cu130"),
        ("12.4", "8.6", "cu126"),
        ("12.8", "12.0", "cu129"),
        ("12.4", "3.5", None),
        ("11.4", "7.5", None),
        ("13.0", "[N/A]", None),
    ],
)
def test_the_cuda_build_is_one_that_the_card_and_its_driver_can_run(
    torch_build, tmp_path, monkeypatch, cuda, cards, build
):
    (tmp_path / "nvidia-smi").write_text(
        f'#!/bin/sh\ncase "$1" in *compute_cap) printf "%s\\n" {cards};;\n'
        f"*) echo '| Driver Version: 580.65   CUDA Version: {cuda} |';; esac\n"
    )
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert torch_build.gpu() == build


def test_a_driver_with_no_card_is_no_gpu(torch_build, tmp_path, monkeypatch):
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'No devices were found'; exit 6\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert torch_build.gpu() is None


def test_the_builds_cover_the_cards_that_torch_says_they_do(torch_build):
    from torch.cuda import PYTORCH_RELEASES_CODE_CC

    for build in torch_build._CUDA_BUILDS:
        cards = PYTORCH_RELEASES_CODE_CC[f"{build.name[2:4]}.{build.name[4:]}"]["x86_64"]
        assert (build.oldest_card, int(build.newest_card)) == (min(cards) / 10, max(cards) // 10)


@pytest.mark.parametrize(
    ("version", "machine", "gpu"),
    [("14.0", "arm64", "mps"), ("13.6", "arm64", None), ("15.1", "x86_64", None)],
)
def test_a_macs_gpu_is_used_where_torch_can(torch_build, monkeypatch, version, machine, gpu):
    monkeypatch.setattr(platform, "mac_ver", lambda: (version, (), machine))
    monkeypatch.setattr(platform, "machine", lambda: machine)
    assert on("darwin", torch_build.gpu) == gpu


def test_an_intel_mac_is_told_that_there_is_no_torch_for_it(torch_build, monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    with pytest.raises(torch_build.SetupError, match="Intel Macs"):
        on("darwin", torch_build.install, None, print)


@pytest.mark.parametrize(
    ("system", "build", "indexes"),
    [("linux", None, ["cpu"]), ("win32", "cu130", ["cu130"]), ("win32", None, [])],
)
def test_pytorchs_index_is_used_where_pypi_has_the_wrong_build(torch_build, system, build, indexes):
    asked = []
    assert on(system, torch_build.install, build, lambda *args: asked.extend(args))
    assert [arg.rpartition("/")[2] for arg in asked if arg.startswith("http")] == indexes


@pytest.mark.parametrize(
    ("system", "build", "suits"),
    [("linux", "cu130", True), ("linux", "cu126", False), ("win32", "cu130", False)],
)
def test_without_that_index_pypis_build_is_taken_only_if_it_suits(
    torch_build, tmp_path, capsys, system, build, suits
):
    (tmp_path / "cu130/torch").rmdir()
    assert on(system, torch_build.install, build, print) == suits
    assert ("PyPI's is used" if suits else "cannot use this GPU") in capsys.readouterr().err


def test_torch_installs_from_an_index_that_lacks_our_pins(torch_build, tmp_path, monkeypatch):
    """The index's torch is an empty wheel that needs a package of which the index has none."""
    info = "torch-2.13.0+cu130.dist-info"
    with zipfile.ZipFile(tmp_path / "cu130/torch/torch-2.13.0+cu130-py3-none-any.whl", "w") as zip:
        about = "Metadata-Version: 2.1\nName: torch\nVersion: 2.13.0+cu130\nRequires-Dist: six\n"
        zip.writestr(f"{info}/METADATA", about)
        zip.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        zip.writestr(f"{info}/RECORD", "")
    uv = installers.uv(tmp_path)
    installers.run(*uv, "venv", "--python", sys.executable, tmp_path / "env")
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "env"))
    pip = (*uv, "pip", "install", "-c", "constraints.txt")
    install = functools.partial(installers.run, *pip, cwd=ROOT)
    assert torch_build.install("cu130", install)
    install("torch")
    assert installers.run(*uv, "pip", "freeze").split() == ["six==1.17.0", "torch==2.13.0+cu130"]


def test_torchs_longest_path_fits_in_the_installation_on_windows(torch_build):
    files = importlib.metadata.files("torch")
    longest = max(len(str(file)) for file in files if "__pycache__" not in file.parts)
    # A name on Windows has 20 characters at most, and the longest build's name is `+cu130`.
    longest += len("+cu130") - len("+" + importlib.metadata.version("torch").partition("+")[2])
    environment = PureWindowsPath("C:/Users", "n" * 20, "AppData/Local/seamline/program/99/env")
    assert len(str(environment)) <= torch_build.LONGEST_FOLDER
    assert torch_build.LONGEST_FOLDER + len("/Lib/site-packages/") + longest < 260


def test_a_clone_too_deep_for_torch_is_refused_unless_windows_allows_long_paths(
    torch_build, monkeypatch
):
    monkeypatch.setitem(sys.modules, "winreg", winreg := unittest.mock.MagicMock())
    fits, too_deep = (PureWindowsPath("C:/", "n" * length, ".venv") for length in (58, 59))
    winreg.QueryValueEx.return_value = (0, 4)
    on("win32", torch_build.require_room, fits)
    with pytest.raises(torch_build.SetupError, match="too long for torch"):
        on("win32", torch_build.require_room, too_deep)
    winreg.QueryValueEx.return_value = (1, 4)
    on("win32", torch_build.require_room, too_deep)
