"""What is written for each system. macOS and Windows are checked against their documentation."""

import contextlib
import json
import os
import plistlib
import struct
import subprocess
import sys
import types
import unittest.mock
from pathlib import Path

import psutil
import pytest

from daemons import eventually
from seamline.desktop import browsers, diagnosis, launchers, scripts, tray_backend
from seamline.profiles import catalogue
from seamline.service import lifecycle, server


@pytest.fixture
def pretend(home, monkeypatch):
    with monkeypatch.context() as patch:
        yield lambda platform: patch.setattr(sys, "platform", platform)


@pytest.fixture
def registry(pretend, monkeypatch):
    """HKEY_CURRENT_USER, as {key: {name: string}}. A key's default value has the name ""."""
    keys = {}

    def existing(mapping, name):
        if name not in mapping:
            raise FileNotFoundError(name)
        return name

    winreg = types.SimpleNamespace(
        HKEY_CURRENT_USER=keys,
        REG_SZ=1,
        SetValue=lambda root, key, _kind, value: root.setdefault(key, {}).update({"": value}),
        DeleteKey=lambda root, key: root.pop(existing(root, key)),
        CreateKey=lambda root, key: contextlib.nullcontext(root.setdefault(key, {})),
        OpenKey=lambda root, key: contextlib.nullcontext(root[existing(root, key)]),
        SetValueEx=lambda key, name, _zero, _kind, value: key.update({name: value}),
        QueryValueEx=lambda key, name: (key[existing(key, name)], 1),
        DeleteValue=lambda key, name: key.pop(existing(key, name)),
    )
    monkeypatch.setitem(sys.modules, "winreg", winreg)
    pretend("win32")
    return keys


def test_linux_entries_are_valid_and_start_the_daemon_from_any_folder(home, monkeypatch):
    monkeypatch.setenv("SEAMLINE_HOME", str(home / 'a "b" $c\\d'))
    catalogue.use("fast")
    launchers.install()
    launchers.set_autostart(True)
    for entry in (launchers.launcher_path(), Path.home() / ".config/autostart/seamline.desktop"):
        checked = subprocess.run(["desktop-file-validate", entry], capture_output=True, text=True)
        assert (checked.returncode, checked.stdout) == (0, "")
    bare = {name: value for name, value in os.environ.items() if name != "SEAMLINE_HOME"}
    subprocess.run(["gio", "launch", launchers.launcher_path()], env=bare, check=True)
    assert eventually(lifecycle.find).health()["model"] == "fast"


def test_the_browsers_daemon_has_the_shells_mirror_and_proxy(home, monkeypatch):
    carried = {"HF_ENDPOINT": "http://127.0.0.1:9", "https_proxy": "http://u:p%40$s@127.0.0.1:9"}
    catalogue.use("fast")
    for name, value in carried.items():
        monkeypatch.setenv(name, value)
    request = b'{"type":"pair","version":1}'
    framed = struct.pack("=I", len(request)) + request
    subprocess.run([scripts.native_host()], input=framed, env={}, capture_output=True, check=True)
    assert carried.items() <= psutil.Process(lifecycle.find().pid).environ().items()


def test_the_command_prefers_the_shells_variables_to_the_stored_ones(home, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(python := home.with_name("python")))
    python.write_text('#!/bin/sh\necho "$HF_ENDPOINT"')
    python.chmod(0o755)
    monkeypatch.setenv("HF_ENDPOINT", "stored")
    command = scripts.command()
    assert subprocess.check_output(command, env={}) == b"stored\n"
    assert subprocess.check_output(command, env={"HF_ENDPOINT": "present"}) == b"present\n"


def test_someone_elses_command_is_neither_replaced_nor_removed(home):
    (theirs := Path.home() / ".local/bin/seamline").parent.mkdir(parents=True)
    theirs.write_text("theirs")
    launchers.install()
    launchers.remove()
    assert theirs.read_text() == "theirs"


def test_macos_files(pretend):
    pretend("darwin")
    browsers.register()
    launchers.install()
    launchers.set_autostart(True)
    support = Path.home() / "Library/Application Support"
    vendors = (
        "Google/Chrome",
        "Chromium",
        "Microsoft Edge",
        "BraveSoftware/Brave-Browser",
        "Mozilla",
    )
    for vendor in vendors:
        host = json.loads(
            (support / vendor / "NativeMessagingHosts/seamline.host.json").read_text()
        )
        assert (host["name"], host["type"]) == ("seamline.host", "stdio")
        assert os.path.isabs(host["path"]) and os.access(host["path"], os.X_OK)
        assert ("allowed_extensions" if vendor == "Mozilla" else "allowed_origins") in host

    (file,) = (Path.home() / "Library/LaunchAgents").iterdir()
    agent = plistlib.loads(file.read_bytes())
    assert (file.name, agent["RunAtLoad"]) == (f"{agent['Label']}.plist", True)
    assert agent["ProgramArguments"][1:] == ["serve", "--tray", "--quiet"]
    contents = Path.home() / "Applications/Seamline.app/Contents"
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    assert os.access(contents / "MacOS" / about["CFBundleExecutable"], os.X_OK)
    assert about["LSArchitecturePriority"] == ["arm64", "x86_64"]

    browsers.unregister()
    launchers.remove()
    assert [path for path in Path.home().rglob("*") if not path.is_dir()] == []


def test_windows_registry_and_files(registry, monkeypatch):
    browsers.register()
    vendors = (
        r"Google\Chrome",
        "Chromium",
        r"Microsoft\Edge",
        r"BraveSoftware\Brave-Browser",
        "Mozilla",
    )
    for vendor in vendors:
        manifest = registry[rf"Software\{vendor}\NativeMessagingHosts\seamline.host"][""]
        host = json.loads(Path(manifest).read_text())
        assert ("allowed_extensions" if vendor == "Mozilla" else "allowed_origins") in host
        # Anything that the script echoed would be read as a message.
        assert Path(host["path"]).read_text().startswith("@echo off\n")

    assert not launchers.autostart()
    launchers.set_autostart(True)
    run = registry[r"Software\Microsoft\Windows\CurrentVersion\Run"]
    assert "pythonw.exe" in run["Seamline"] and run["Seamline"].endswith('seamline.pyw" start')
    script = run["Seamline"].split('"')[-2]
    assert "seamline" in subprocess.check_output(
        [sys.executable, "-P", script, "--version"], text=True
    )

    browsers.unregister()
    launchers.remove()
    assert not any(registry.values())


def test_the_windows_host_changes_the_code_page_only_if_it_must_and_keeps_its_input(
    pretend, monkeypatch
):
    pretend("win32")
    monkeypatch.setenv("HOME", "/José")
    monkeypatch.setattr(sys, "executable", "/José/100%/python.exe")
    script = scripts.native_host().read_text()
    assert '"%USERPROFILE%/100%%/python.exe"' in script and "chcp" not in script
    monkeypatch.setattr(sys, "executable", "/Programmes à moi/python.exe")
    assert "chcp 65001 >nul <nul\n" in scripts.native_host().read_text()


def test_a_macs_tray_stays_out_of_the_dock(pretend, monkeypatch):
    appkit = unittest.mock.Mock()
    monkeypatch.setitem(sys.modules, "AppKit", appkit)
    pretend("darwin")
    assert tray_backend.prepare() is None
    policy = appkit.NSApplication.sharedApplication().setActivationPolicy_
    policy.assert_called_once_with(appkit.NSApplicationActivationPolicyAccessory)


def test_doctor_finds_that_windows_lacks_the_visual_cpp_runtime(registry):
    (fault,) = (f for f in diagnosis.examine(None, deep=False) if f.part == "system")
    assert fault.fault and "Visual C++" in fault.text and "vc_redist.x64.exe" in fault.remedy


def test_doctor_gives_a_remedy_for_each_fault_and_passes_after_setup(home, cli):
    catalogue.use("fast")
    (Path.home() / "snap/firefox").mkdir(parents=True)
    status, out, _ = cli("doctor", "--json")
    (fault,) = (finding for finding in json.loads(out)["findings"] if finding["fault"])
    assert (status, fault["part"]) == (1, "browsers")
    assert "installer/run.py" in fault["remedy"]

    assert "There is no display" in cli("setup")[2]
    status, out, _ = cli("doctor")
    assert status == 0
    assert {line.split()[0] for line in out.splitlines()} >= {"device", "models", "pairing", "tray"}
    assert "firefox (Snap) cannot start Seamline" in out

    (home / "pairing.json").write_text("{")
    status, out, _ = cli("doctor")
    assert status == 1
    assert "Delete it" in out


def test_the_log_rotates_while_the_daemon_runs(home):
    program = (
        "import logging; from seamline.service import server; server.start_log(quiet=True)\n"
        "for _ in range(5000): logging.info('x' * 1000)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
    sizes = [path.stat().st_size for path in lifecycle.log_file().parent.iterdir()]
    assert len(sizes) == 1 + server.OLD_LOGS
    assert max(sizes) <= server.LONGEST_LOG
