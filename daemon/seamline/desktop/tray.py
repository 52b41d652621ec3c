"""The tray icon. It has the main thread, as macOS demands, and the server runs beside it."""

import functools
import logging
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any

from seamline.desktop import launchers, opening, tray_backend, tray_menu
from seamline.desktop.tray_menu import Item
from seamline.errors import SeamlineError
from seamline.profiles import catalogue
from seamline.service import lifecycle, protocol
from seamline.service.server import Server

# For what a command changes behind the daemon's back, such as the start at login.
_LOOK_AGAIN_SECONDS = 4
_INSTALL_DEEP: protocol.InstallDeep = {"type": "install_deep", "id": "tray"}
_log = logging.getLogger(__name__)


def run(server: Server) -> None:
    """Serve until told to stop, with an icon if the desktop can show one."""
    server.service.no_tray = tray_backend.prepare()
    if server.service.no_tray:
        _log.warning("No tray icon. %s", server.service.no_tray)
        server.run()
    else:
        _Tray(server).run()


class _Tray:
    def __init__(self, server: Server) -> None:
        self._server, self._service = server, server.service
        self._stale, self._ended = threading.Event(), threading.Event()
        self._shown: dict[str, object] = {}
        self._problem: str | None = None
        self._icon: Any = None

    def run(self) -> None:
        self._service.supervisor.on_change = self._stale.set
        self._service.no_tray = None if tray_backend.has_host() else tray_backend.NO_HOST
        if self._service.no_tray:
            _log.warning("No tray icon yet. %s", self._service.no_tray)
        serving = threading.Thread(target=self._serve, daemon=True)
        serving.start()
        if sys.platform == "linux":
            signal.signal(signal.SIGTERM, lambda *_: self._server.stop())
        try:
            import pystray

            self._icon = pystray.Icon("seamline", title="Seamline")
            if not self._icon.HAS_MENU:
                raise ImportError("pystray's backend has no menu")
            self._icon.run(lambda _: threading.Thread(target=self._keep_fresh, daemon=True).start())
        except Exception as error:
            if not self._ended.is_set():
                self._ended.set()
                self._service.no_tray = f"The tray failed ({error}). The log has the details."
                _log.exception("The tray failed. The daemon goes on without it.")
        serving.join()

    def _serve(self) -> None:
        try:
            self._server.run()
        finally:
            self._ended.set()
            self._stale.set()

    def _keep_fresh(self) -> None:
        while not self._ended.is_set():
            self._stale.clear()
            try:
                self._refresh()
            except Exception:
                _log.exception("The tray could not be brought up to date.")
            # Checks come in bursts, and need not each redraw the icon.
            self._ended.wait(0.2)
            self._stale.wait(0 if self._ended.is_set() else _LOOK_AGAIN_SECONDS)
        self._icon.stop()

    def _refresh(self) -> None:
        if self._service.no_tray and tray_backend.has_host():
            self._service.no_tray = None
        state = self._service.state()
        state["message"] = self._problem or state["message"]
        try:
            models = catalogue.entries()
        except SeamlineError:
            # The state holds the same complaint.
            models = []
        items = tray_menu.items(state, models, launchers.autostart(), self._service.codes.current)
        _on_main_thread(lambda: self._show(state["status"], tray_menu.headline(state), items))

    def _show(self, status: str, headline: str, items: list[Item]) -> None:
        import pystray

        from seamline.desktop import tray_icon

        if self._shown.get("status") != status:
            self._icon.icon = tray_icon.draw(status)
        if self._shown.get("items") != items:
            self._icon.menu = pystray.Menu(*map(self._menu_item, items))
        self._icon.title, self._icon.visible = f"Seamline: {headline}", True
        self._shown = {"status": status, "items": items}

    def _menu_item(self, item: Item) -> Any:
        import pystray

        if not item.text:
            return pystray.Menu.SEPARATOR
        return pystray.MenuItem(
            item.text,
            lambda: self._choose(item),
            checked=None if item.checked is None else lambda _: bool(item.checked),
            radio=bool(item.model) and self._icon.HAS_MENU_RADIO,
            enabled=bool(item.action),
        )

    def _choose(self, item: Item) -> None:
        supervisor = self._service.supervisor
        actions: dict[str | None, Callable[[], object]] = {
            "use": lambda: supervisor.use(item.model),
            "unload": supervisor.unload,
            "install_deep": lambda: self._service.deep.submit(_INSTALL_DEEP, self._note_failure),
            "autostart": lambda: launchers.set_autostart(not item.checked),
            "pair": lambda: self._announce(self._service.codes.issue()),
            "log": lambda: opening.show(lifecycle.log_file()),
            "quit": self._server.stop,
        }
        self._server.soon(functools.partial(self._attempt, actions[item.action]))

    def _attempt(self, action: Callable[[], object]) -> None:
        self._problem = None
        try:
            action()
        except (SeamlineError, OSError) as error:
            self._problem = str(error)
            _log.error(self._problem)
        self._stale.set()

    def _note_failure(self, answer: protocol.DaemonMessage) -> None:
        if answer["type"] == "error":
            self._problem = answer["error"]["message"]
            self._stale.set()

    def _announce(self, code: str) -> None:
        """The menu holds the code too, for desktops that show no notifications."""
        if self._icon.HAS_NOTIFICATION:
            text = f"Type {code} into the Seamline extension."
            _on_main_thread(lambda: self._icon.notify(text, "Pair a browser"))


def _on_main_thread(action: Callable[[], object]) -> None:
    """pystray sees to this itself on the other systems."""
    if sys.platform == "darwin":
        from PyObjCTools import AppHelper

        AppHelper.callAfter(action)
    else:
        action()
