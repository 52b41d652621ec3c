"""One user's life with Seamline on Windows, from the download to its removal, in that order."""

import json
import shlex
import shutil
import struct
import urllib.request
from pathlib import Path

import pytest

import installers
from daemons import Client, eventually
from samples import MIXED
from seamline.service import pairing

pytestmark = pytest.mark.windows

_VENDORS = (
    r"Google\Chrome",
    "Chromium",
    r"Microsoft\Edge",
    r"BraveSoftware\Brave-Browser",
    "Mozilla",
)
_HOST_KEYS = [rf"Software\{vendor}\NativeMessagingHosts\seamline.host" for vendor in _VENDORS]
_WINDOWS = r"Software\Microsoft\Windows\CurrentVersion"
_SHORTCUT = "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Seamline.lnk"
_DOWNLOADS = ".cache/huggingface/assets/seamline"
_COMMAND = "AppData/Local/Microsoft/WindowsApps/seamline.cmd"


def downloaded(wine):
    return installers.copy_of_the_project(wine.home / "Downloads/seamline-main (1)")


@pytest.fixture(scope="module", autouse=True)
def installed(wine, get_uv):
    """By the script, on a computer with no Python. The download is then deleted."""
    download = downloaded(wine)
    get_uv(download, wine.data / f"program/uv-{installers.uv_pin('Windows')[0][:8]}/uv.exe")
    (wine.data / "settings.json").write_text('{"format": 1, "model": "fast"}')
    said = wine.run("cmd", "/c", "install-windows.cmd", cwd=download, input=b"\n")
    shutil.rmtree(download)
    return said


def seamline(wine, *args, **options):
    return wine.run(
        "cmd", "/c", "seamline.cmd", *args, cwd=(wine.home / _COMMAND).parent, **options
    )


def pair(wine):
    """As Chrome does: by the registry's key, the manifest, and the host's standard streams."""
    manifest = json.loads(wine.file(wine.registry(_HOST_KEYS[0])["@"]).read_bytes())
    request = b'{"type":"pair","version":1}'
    message = struct.pack("=I", len(request)) + request
    _, reply, errors = wine.attempt("cmd", "/c", manifest["path"], input=message)
    assert reply[:4] == struct.pack("=I", len(reply) - 4), (reply, errors)
    return json.loads(reply[4:])


def health(port):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}/health") as response:
        return json.load(response)


@pytest.fixture
def check(wine, monkeypatch):
    def over_the_socket():
        paired = pair(wine)
        monkeypatch.setattr(pairing, "secret", lambda: paired["secret"])
        with Client(paired["port"]) as client:
            assert client.prove()["type"] == "ready"
            answer = client.check(MIXED)
        assert answer["type"] == "result", answer
        return answer["result"]

    return over_the_socket


def test_uv_with_another_hash_is_refused(get_uv, tmp_path):
    shutil.copytree(installers.ROOT / "installer", tmp_path / "installer")
    pins = tmp_path / "installer/uv.txt"
    pins.write_text(pins.read_text().replace(installers.uv_pin("Windows")[0], "0" * 64))
    assert "expected hash" in get_uv(tmp_path, tmp_path / "uv.exe", installers.failure)
    assert not (tmp_path / "uv.exe").exists()


def test_the_script_says_to_extract_the_zip_first(wine):
    shutil.copy(installers.ROOT / "install-windows.cmd", wine.drive)
    status, out, errors = wine.attempt("cmd", "/c", r"C:\install-windows.cmd", input=b"\n")
    assert status == 1 and "Extract All" in out.decode() + errors


def test_it_installs_in_the_users_own_folder(wine, installed):
    assert wine.path(wine.data / "program/extension") in installed
    assert (wine.data / "program/extension/manifest.json").is_file()
    assert "seamline.pyw".encode("utf-16-le") in (wine.home / _SHORTCUT).read_bytes()


def test_each_browser_finds_the_host_in_the_registry(wine):
    for key in _HOST_KEYS:
        manifest = json.loads(wine.file(wine.registry(key)["@"]).read_bytes())
        assert wine.file(manifest["path"]).is_file()
        assert ("allowed_extensions" if "Mozilla" in key else "allowed_origins") in manifest


def test_the_host_starts_the_daemon_and_pairs_and_a_check_is_answered(wine, check):
    seamline(wine, "stop")
    assert check()["verdict"] == "mixed"


def test_doctor_finds_a_missing_visual_cpp_runtime(wine):
    assert "FAULT" not in seamline(wine, "doctor")
    without = {"WINEDLLOVERRIDES": wine.env["WINEDLLOVERRIDES"] + ";msvcp140,msvcp140_1="}
    status, out, errors = wine.attempt("cmd", "/c", wine.home / _COMMAND, "doctor", **without)
    assert status == 1, errors
    assert b"Visual C++ runtime is missing" in out and b"vc_redist.x64.exe" in out


def test_a_model_picked_in_the_tray_answers_the_next_check(wine, screen, check):
    seamline(wine, "models", "add", wine.data / "program/1/models/fast", "--name", "another")
    seamline(wine, "stop")
    port = pair(wine)["port"]
    eventually(lambda: health(port)["status"] == "ready" and health(port)["tray"], 180)
    before = screen.windows()

    def opened():
        screen.click(16, 16, 3)
        screen.do("sleep", 1)
        return screen.windows() - before

    eventually(opened)
    # Below the headline come the models, in alphabetical order.
    screen.click(60, 36)
    eventually(lambda: health(port)["model"] == "another")
    assert check()["model"] == "another"


def test_the_default_model_is_downloaded_and_converted_and_answers(wine, check):
    seamline(wine, "models", "use", "balanced")
    result = check()
    assert (result["model"], result["verdict"]) == ("balanced", "mixed")
    assert any(wine.home.glob(f"{_DOWNLOADS}/**/*.onnx"))


def test_a_python_that_cannot_serve_hands_over_its_arguments_whole(wine):
    download = downloaded(wine)
    (download / "a & é.txt").write_text(MIXED)
    as_the_stores = "import sys, run; sys.base_prefix = 'WindowsApps'; sys.exit(run.main())"
    python = wine.data / "program/1/env/Scripts/python.exe"
    args = ("check", r"..\a & é.txt", "--json")
    result = wine.run(python, "-c", as_the_stores, *args, cwd=download / "installer")
    assert json.loads(result)["verdict"] == "mixed"
    shutil.rmtree(download)


def test_an_upgrade_keeps_the_settings_and_the_pairing(wine, check):
    seamline(wine, "autostart", "on")
    secret, model = pair(wine)["secret"], check()["model"]
    download = downloaded(wine)
    (download / "extension/new.js").touch()
    (python,) = wine.data.glob("program/python/cpython-3.11.*/python.exe")
    wine.run(python, download / "installer/run.py")
    shutil.rmtree(download)
    # All that is left of the old version is links to the libraries that the new one has loaded.
    left = filter(Path.is_file, wine.data.glob("program/1/**/*"))
    assert [path for path in left if path.stat().st_nlink == 1] == []
    assert (wine.data / "program/2/installation.json").exists()
    assert (wine.data / "program/extension/new.js").exists()
    assert r"program\2\env" in wine.registry(rf"{_WINDOWS}\Run")["Seamline"]
    assert (pair(wine)["secret"], check()["model"]) == (secret, model)


def test_uninstalling_from_the_list_of_apps_leaves_nothing(wine):
    listed = wine.registry(rf"{_WINDOWS}\Uninstall\Seamline")["UninstallString"]
    wine.run(*(word.strip('"') for word in shlex.split(listed, posix=False)))
    eventually(lambda: not wine.data.exists(), 180)
    assert not any((wine.home / made).exists() for made in (_SHORTCUT, _COMMAND, _DOWNLOADS))
    assert not any(map(wine.registry, [*_HOST_KEYS, rf"{_WINDOWS}\Uninstall\Seamline"]))
    assert not wine.registry(rf"{_WINDOWS}\Run")
