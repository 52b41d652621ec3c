"""The installer's choice of a Python, its download of uv, and its care of the clone's .venv."""

import importlib
import io
import json
import os
import shutil
import sys
import sysconfig
import zipfile
from hashlib import sha256

import pytest

import installers
from installers import failure, run
from samples import ROOT
from seamline.desktop import installation, scripts


@pytest.fixture
def part(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "installer")
    return importlib.import_module


@pytest.mark.parametrize(
    ("system", "version", "prefix", "serves"),
    [
        ("linux-x86_64", (3, 10), "/usr", False),
        ("linux-x86_64", (3, 14), "/usr", True),
        ("linux-x86_64", (3, 15), "/usr", False),
        ("macosx-13.0-arm64", (3, 13), "/opt/homebrew", True),
        ("macosx-13.0-arm64", (3, 14), "/opt/homebrew", False),
        ("win-amd64", (3, 13), r"C:\Python313", True),
        ("win32", (3, 13), r"C:\Python313-32", False),
        ("win-amd64", (3, 13), r"C:\Program Files\WindowsApps\PythonSoftwareFoundation", False),
    ],
)
def test_only_a_python_that_can_run_seamline_serves(part, system, version, prefix, serves):
    interpreter = part("interpreter")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sysconfig, "get_platform", lambda: system)
        patch.setattr(sys, "platform", {"l": "linux", "m": "darwin", "w": "win32"}[system[0]])
        patch.setattr(sys, "version_info", version)
        patch.setattr(sys, "base_prefix", prefix)
        found = interpreter.serves()
    assert found == serves


@pytest.fixture
def download(home, tmp_path, monkeypatch):
    """The installer alone, pinned to a uv that prints its arguments, and a mirror that has it."""
    folder = tmp_path / "a download"
    shutil.copytree(ROOT / "installer", folder / "installer")
    shutil.copy(ROOT / "install-macos.command", folder)
    with zipfile.ZipFile(wheel := io.BytesIO(), "w") as files:
        files.writestr("uv-1.data/scripts/uv", '#!/bin/sh\necho "$@" "$SEAMLINE_ARGUMENTS"')
    (tmp_path / "uv.whl").write_bytes(wheel.getvalue())
    pin = f"{sha256(wheel.getvalue()).hexdigest()} uv.whl\n"
    (folder / "installer/uv.txt").write_text(f"{installers.THIS_SYSTEM} {pin}Darwin-arm64 {pin}")
    with installers.serving(tmp_path) as address:
        monkeypatch.setenv("SEAMLINE_UV_MIRROR", address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.chdir(folder / "installer")
        yield folder


_FETCHERS = [("sh", "with-uv.sh"), (sys.executable, "-c", "import uv_tool; uv_tool.fetch()")]


@pytest.mark.parametrize("fetch", _FETCHERS, ids=["shell", "python"])
def test_uv_is_kept_only_if_it_arrives_with_the_pinned_hash(download, tmp_path, fetch):
    whole = (wheel := tmp_path / "uv.whl").read_bytes()
    wheel.unlink()
    assert "could not be downloaded" in failure(*fetch)
    wheel.write_bytes(whole + b"changed")
    assert "does not have the expected hash" in failure(*fetch)
    assert not installation.folder().exists()

    wheel.write_bytes(whole)
    run(*fetch)
    wheel.unlink()
    for either in _FETCHERS:
        run(*either)


def test_a_python_that_cannot_serve_hands_its_arguments_to_one_that_uv_brings(download):
    too_new = "import sys, run; sys.version_info = (3, 15); sys.exit(run.main())"
    said = run(sys.executable, "-c", too_new, "check", "a & b.txt")
    assert "--python cpython>=3.11,<=3.14.99" in said
    assert said.endswith('run.py ["check", "a & b.txt"]\n')


def test_a_mac_gets_uvs_own_python_in_a_folder_that_browsers_may_read(download, monkeypatch):
    (download / "uname").write_text('#!/bin/sh\n[ "$1" = -s ] && echo Darwin || echo arm64')
    (download / "uname").chmod(0o755)
    monkeypatch.setenv("PATH", f"{download}:{os.environ['PATH']}")
    monkeypatch.delenv("SEAMLINE_HOME")
    assert "only-managed --python cpython>=3.11,<=3.13.99" in run(
        download / "install-macos.command"
    )
    found = "import sys, uv_tool; sys.platform = 'darwin'; print(uv_tool.program_folder(), end='')"
    program = run(sys.executable, "-c", found)
    assert program == os.path.expanduser("~/Library/Application Support/seamline/program")
    assert os.listdir(program)[0].startswith("uv-")


@pytest.mark.parametrize("made", [True, False])
def test_a_venv_whose_python_cannot_serve_is_made_anew_if_it_is_ours(download, made):
    (python := download / ".venv/bin/python").parent.mkdir(parents=True)
    python.write_text("#!/bin/sh\nexit 1")
    python.chmod(0o755)
    mend = f"import development; development._mended({{'made': {made}, 'extras': []}})"
    if made:
        run(sys.executable, "-c", mend)
        run(python, "interpreter.py")
    else:
        assert "Move that folder away" in failure(sys.executable, "-c", mend)


def test_a_source_under_an_accented_path_imports_in_any_code_page(part, tmp_path):
    (source := tmp_path / "José 李/daemon").mkdir(parents=True)
    (source / "found.py").touch()
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    part("steps").point_at_source(tmp_path / "env", source.parent)
    (file,) = tmp_path.glob("env/lib/*/site-packages/*.pth")
    assert file.read_bytes().isascii()
    run(tmp_path / "env/bin/python", "-c", "import found")


def test_an_upgrade_from_a_clone_keeps_the_deep_check(part, home, tmp_path, monkeypatch):
    (python := tmp_path / "old clone/.venv/bin/python").parent.mkdir(parents=True)
    python.touch()
    stamp = {"extras": ["dart", "test", "tray"]}
    (python.parents[1] / "seamline.json").write_text(json.dumps(stamp))
    monkeypatch.setattr(sys, "executable", str(python))
    scripts.native_host()
    installer = part("installation")
    assert installer._extras_in_a_clone(installer._registered_python()) == {"dart"}
