"""Tells browsers where the native messaging host is."""

import contextlib
import json
import sys
from itertools import takewhile
from pathlib import Path

from seamline.desktop import launchers, scripts
from seamline.service.pairing import CHROMIUM_ORIGIN, FIREFOX_ID
from seamline.settings import config_folder
from seamline.storage import write_text

HOST = "seamline.host"

# Each browser's folder on Linux and on macOS, and its registry key on Windows. Brave often
# looks in Chrome's place instead, so that one is needed even where there is no Chrome.
_CHROMIUM_FAMILY = {
    "Chrome": ("google-chrome", "Google/Chrome", r"Google\Chrome"),
    "Chromium": ("chromium", "Chromium", "Chromium"),
    "Edge": ("microsoft-edge", "Microsoft Edge", r"Microsoft\Edge"),
    "Brave": ("BraveSoftware/Brave-Browser",) * 2 + (r"BraveSoftware\Brave-Browser",),
}
_SNAPS = ("firefox", "chromium", "brave")
_FLATPAKS = (
    "org.mozilla.firefox",
    "org.chromium.Chromium",
    "com.google.Chrome",
    "com.microsoft.Edge",
    "com.brave.Browser",
)


def register() -> list[str]:
    """Register the host with every browser, so that one installed later finds it too."""
    launcher = scripts.native_host()
    for name, path in manifest_paths().items():
        _write_manifest(path, launcher, firefox=name == "Firefox")
        if sys.platform == "win32":
            import winreg

            winreg.SetValue(winreg.HKEY_CURRENT_USER, _key(name), winreg.REG_SZ, str(path))
    return list(manifest_paths())


def register_user_data_dir(folder: Path) -> None:
    """For a Chromium that is started with --user-data-dir, and looks only there."""
    path = folder.absolute() / "NativeMessagingHosts" / f"{HOST}.json"
    _write_manifest(path, scripts.native_host(), firefox=False)
    noted = sorted({*_noted(), str(path)})
    write_text(_notes(), json.dumps({"format": 1, "manifests": noted}))


def unregister() -> None:
    for path in [*manifest_paths().values(), *map(Path, _noted()), _notes()]:
        path.unlink(missing_ok=True)
    for path in manifest_paths().values():
        # Those of browsers that were never installed are empty again.
        for folder in takewhile(lambda folder: folder != Path.home(), path.parents[:3]):
            with contextlib.suppress(OSError):
                folder.rmdir()
    if sys.platform == "win32":
        import winreg

        for name in manifest_paths():
            with contextlib.suppress(FileNotFoundError):
                winreg.DeleteKey(winreg.HKEY_CURRENT_USER, _key(name))


def registered() -> list[str]:
    """The browsers whose manifest leads to a host that is there."""

    def works(manifest: Path) -> bool:
        try:
            return Path(json.loads(manifest.read_bytes())["path"]).is_file()
        except (OSError, ValueError, KeyError, TypeError):
            return False

    return [name for name, path in manifest_paths().items() if works(path)]


def confined() -> list[str]:
    """This user's Snap and Flatpak browsers, which cannot start a host."""
    snaps = [f"{name} (Snap)" for name in _SNAPS if (Path.home() / "snap" / name).is_dir()]
    return snaps + [
        f"{id} (Flatpak)" for id in _FLATPAKS if (Path.home() / ".var/app" / id).is_dir()
    ]


def _key(name: str) -> str:
    vendor = _CHROMIUM_FAMILY[name][2] if name in _CHROMIUM_FAMILY else "Mozilla"
    return rf"Software\{vendor}\NativeMessagingHosts\{HOST}"


def _notes() -> Path:
    return config_folder() / "user-data-dirs.json"


def _noted() -> list[str]:
    return list(json.loads(_notes().read_bytes())["manifests"]) if _notes().exists() else []


def manifest_paths() -> dict[str, Path]:
    home = Path.home()
    if sys.platform == "win32":
        folders = {
            name: config_folder() / "hosts" / name for name in [*_CHROMIUM_FAMILY, "Firefox"]
        }
    elif sys.platform == "darwin":
        vendors = {name: places[1] for name, places in _CHROMIUM_FAMILY.items()}
        support = home / "Library" / "Application Support"
        folders = {
            name: support / vendor / "NativeMessagingHosts"
            for name, vendor in {**vendors, "Firefox": "Mozilla"}.items()
        }
    else:
        config = launchers.xdg("CONFIG", ".config")
        folders = {
            name: config / places[0] / "NativeMessagingHosts"
            for name, places in _CHROMIUM_FAMILY.items()
        }
        folders["Firefox"] = home / ".mozilla" / "native-messaging-hosts"
    return {name: folder / f"{HOST}.json" for name, folder in folders.items()}


def _write_manifest(path: Path, launcher: Path, firefox: bool) -> None:
    allowed = (
        {"allowed_extensions": [FIREFOX_ID]}
        if firefox
        else {"allowed_origins": [CHROMIUM_ORIGIN + "/"]}
    )
    about = {"name": HOST, "description": "Pairs the Seamline extension with its daemon"}
    write_text(
        path, json.dumps({**about, "path": str(launcher), "type": "stdio", **allowed}, indent=2)
    )
