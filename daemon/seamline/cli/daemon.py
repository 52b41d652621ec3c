"""The commands that start and stop the daemon, and those of its tray menu."""

import argparse
import sys

from seamline.desktop import launchers, opening
from seamline.errors import SeamlineError
from seamline.service import client, lifecycle, pairing_codes


def serve(args: argparse.Namespace) -> None:
    from seamline.desktop import tray
    from seamline.service import server

    with server.opened(args.port, args.quiet) as opened:
        if args.tray:
            tray.run(opened)
        else:
            opened.run()


def start(_: argparse.Namespace) -> None:
    daemon = lifecycle.start()
    try:
        health = daemon.health()
    except SeamlineError:
        print("The daemon does not answer, so it is started anew.", file=sys.stderr)
        lifecycle.stop()
        health = (daemon := lifecycle.start()).health()
    print(f"Seamline is running on 127.0.0.1:{daemon.port}, with the model `{health['model']}`.")
    if health["message"]:
        print(health["message"], file=sys.stderr)
    if health["model"] in health["downloads"]:
        print("That model is downloading. Until it is here, `fast` answers in the browser.")
    if health["no_tray"]:
        print(f"It has no tray icon. {health['no_tray']}", file=sys.stderr)


def stop(_: argparse.Namespace) -> None:
    print("Stopped." if lifecycle.stop() else "Seamline was not running.", file=sys.stderr)


def unload(_: argparse.Namespace) -> None:
    if daemon := lifecycle.find():
        client.ask(daemon, {"type": "unload"})
    said = "The models unload as soon as none is busy." if daemon else "Seamline is not running."
    print(said, file=sys.stderr)


def autostart(args: argparse.Namespace) -> None:
    if args.state:
        launchers.set_autostart(args.state == "on")
    print("on" if launchers.autostart() else "off")


def pair(_: argparse.Namespace) -> None:
    print(client.ask(lifecycle.start(), {"type": "new_code"})["code"])
    print(f"Type it into the extension within {pairing_codes.MINUTES} minutes.", file=sys.stderr)


def log(args: argparse.Namespace) -> None:
    print(lifecycle.log_file())
    if args.open:
        opening.show(lifecycle.log_file())
