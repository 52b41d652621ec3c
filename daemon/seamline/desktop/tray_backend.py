"""Finds out whether this desktop can show a tray menu, and says what is missing if not."""

import importlib.machinery
import importlib.util
import os
import shutil
import sys
import sysconfig
from pathlib import Path

from seamline import extras

# By package manager. pystray's only other backend on Linux has no menu.
_INSTALL = {
    "apt-get": "sudo apt-get install python3-gi gir1.2-gtk-3.0 gir1.2-ayatanaappindicator3-0.1",
    "dnf": "sudo dnf install python3-gobject gtk3 libayatana-appindicator-gtk3",
    "pacman": "sudo pacman -S python-gobject gtk3 libayatana-appindicator",
    "zypper": "sudo zypper install python3-gobject-Gdk typelib-1_0-Gtk-3_0 "
    "typelib-1_0-AyatanaAppIndicator3-0_1",
}
_SYSTEM_PACKAGES = ("lib/python3/dist-packages", "lib*/python3.*/site-packages")

NO_HOST = (
    "This desktop shows no tray icons. On GNOME, turn on the extension AppIndicator and "
    "KStatusNotifierItem Support."
)


def prepare() -> str | None:
    """Make pystray ready to import, or return why it cannot be."""
    if sys.platform == "win32":
        return _missing_extra()
    if sys.platform == "darwin":
        return _missing_extra() or _keep_out_of_the_dock()
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return "There is no display. Start Seamline from the desktop to get its icon."
    return _missing_extra() or _prepare_gtk()


def _missing_extra() -> str | None:
    return None if extras.installed("tray") else extras.remedy("tray", "The tray")


def _keep_out_of_the_dock() -> str | None:
    import AppKit

    application = AppKit.NSApplication.sharedApplication()
    application.setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)
    return None


def _prepare_gtk() -> str | None:
    system = [path for pattern in _SYSTEM_PACKAGES for path in Path("/usr").glob(f"{pattern}/gi")]
    try:
        _import_gi(system)
        import gi

        gi.require_version("Gtk", "3.0")
        from gi.repository import Gio, Gtk
    except (ImportError, ValueError) as error:
        command = next((c for tool, c in _INSTALL.items() if shutil.which(tool)), None)
        if system and "gi" not in sys.modules:
            return (
                "The tray needs PyGObject, and the system's is for another Python. In Seamline's "
                "download, run: /usr/bin/python3 installer/run.py"
            )
        remedy = f"Run: {command}" if command else "Install PyGObject and GTK 3."
        return f"The tray needs GTK ({error}). {remedy}"
    if not Gtk.init_check()[0]:
        return "The display cannot be opened. Start Seamline from the desktop to get its icon."
    try:
        Gio.bus_get_sync(Gio.BusType.SESSION)
    except Exception:
        return "There is no D-Bus session. Start Seamline from the desktop to get its icon."
    return None


def _import_gi(system: list[Path]) -> None:
    """PyGObject has no wheels, so the system's is borrowed if it was built for this Python."""
    if importlib.util.find_spec("gi"):
        return
    for folder in system:
        if (folder / f"_gi{sysconfig.get_config_var('EXT_SUFFIX')}").exists():
            # That one package alone: the rest of the folder could shadow Seamline's own.
            spec = importlib.machinery.PathFinder.find_spec("gi", [str(folder.parent)])
            if spec and spec.loader:
                sys.modules["gi"] = importlib.util.module_from_spec(spec)
                spec.loader.exec_module(sys.modules["gi"])
                return


def has_host() -> bool:
    """Whether anything is showing tray icons just now. At login the panel may come after us."""
    if sys.platform in ("win32", "darwin"):
        return True
    return _has_status_notifier() or _has_x_tray()


def _has_status_notifier() -> bool:
    from gi.repository import Gio, GLib

    bus = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
    name = GLib.Variant("(s)", ("org.kde.StatusNotifierWatcher",))
    try:
        session = Gio.bus_get_sync(Gio.BusType.SESSION)
        return bool(session.call_sync(*bus, "NameHasOwner", name, None, 0, 1000, None)[0])
    except GLib.Error:
        return False


def _has_x_tray() -> bool:
    from Xlib import display, error

    try:
        screen = display.Display()
    except (error.DisplayError, error.ConnectionClosedError):
        return False
    try:
        selection = screen.intern_atom(f"_NET_SYSTEM_TRAY_S{screen.get_default_screen()}")
        return bool(screen.get_selection_owner(selection))
    finally:
        screen.close()
