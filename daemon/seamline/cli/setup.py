"""`seamline setup` and `seamline uninstall`."""

import argparse
import sys

from seamline.cli import daemon
from seamline.desktop import browsers, installation, launchers
from seamline.errors import SeamlineError
from seamline.service import lifecycle

_TO_PASTE = {"darwin": ", after Command-Shift-G", "linux": ", after Ctrl+L"}


def setup(args: argparse.Namespace) -> None:
    first = not launchers.launcher_path().exists()
    extension = installation.extension_folder()
    if first:
        step = "One step is left: load the extension from this folder."
    elif extension.exists():
        step = "After an upgrade, reload the extension from this folder."
    else:
        step = "The extension has moved. Load it from this folder before you delete the old one."
    installation.update_extension()
    browsers.register()
    if args.user_data_dir:
        browsers.register_user_data_dir(args.user_data_dir)
    launchers.install()
    wanted = args.autostart
    if wanted is None:
        wanted = launchers.autostart() or (first and _agrees("Start Seamline at login?", False))
    launchers.set_autostart(wanted)
    # A daemon that is running would go on with the old code.
    lifecycle.stop()
    daemon.start(args)
    print(f"""
{step}

    {extension}

  Chrome, Chromium, Edge, Brave: open chrome://extensions, turn on Developer mode,
    press "Load unpacked" and choose the folder.
  Firefox: open about:debugging#/runtime/this-firefox, press "Load Temporary Add-on"
    and choose manifest.json in the folder.

If you cannot see the folder, paste its path into the dialog{_TO_PASTE.get(sys.platform, "")}.
Then select some text on a page, right-click, and choose "Check origin".""")
    if confined := browsers.confined():
        print(f"\n{', '.join(confined)}: load a copy of the folder from among your documents,")
        print('and pair by a code, with "Pair a browser" in the tray.')


def uninstall(args: argparse.Namespace) -> None:
    from seamline.desktop import uninstall

    also = "" if args.keep_settings else ", its settings, the models that you added"
    if not args.yes and not _agrees(f"Remove Seamline{also} and its downloads?", True):
        raise SeamlineError("cancelled", "Nothing was removed.")
    for folder in uninstall.run(args.keep_settings):
        print(f"{folder} stays, since there is more in it.", file=sys.stderr)
    print("Seamline is removed. Remove its extension in the browser.", file=sys.stderr)


def _agrees(question: str, with_no_terminal: bool) -> bool:
    if not sys.stdin.isatty():
        return with_no_terminal
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
