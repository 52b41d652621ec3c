"""`seamline setup`, `serve`, `status` and `stop`."""

import argparse
import json
import sys

from seamline.desktop import browsers
from seamline.service import lifecycle
from seamline.settings import Settings, bundled


def setup(args: argparse.Namespace) -> None:
    browsers.register()
    if args.user_data_dir:
        browsers.register_user_data_dir(args.user_data_dir)
    daemon = lifecycle.start()
    health = daemon.health()
    print(f"Seamline is running on 127.0.0.1:{daemon.port}, with the model `{health['model']}`.")
    if health["message"]:
        print(health["message"], file=sys.stderr)
    elif health["status"] == "loading":
        print("The model is loading. The first time, that includes its download.")
    print(f"""
One step is left: load the extension from this folder.

    {bundled("extension")}

  Chrome, Chromium, Edge, Brave: open chrome://extensions, turn on Developer mode,
    press "Load unpacked" and choose the folder.
  Firefox: open about:debugging#/runtime/this-firefox, press "Load Temporary Add-on"
    and choose manifest.json in the folder.

Then select some text on a page, right-click, and choose "Check origin".""")


def serve(args: argparse.Namespace) -> None:
    from seamline.service import server

    server.serve(args.port)


def status(args: argparse.Namespace) -> None:
    report: dict[str, object]
    if daemon := lifecycle.find():
        report = {"running": True, "port": daemon.port, "pid": daemon.pid, **daemon.health()}
    else:
        report = {"running": False, "status": "stopped", "model": Settings.load().model}
    registered = [name for name, path in browsers.manifest_paths().items() if path.exists()]
    report |= {"browsers": registered, "log": str(lifecycle.log_file())}
    if args.json:
        print(json.dumps(report))
        return
    report["browsers"] = ", ".join(registered) or "none registered; run `seamline setup`"
    for name in ("status", "message", "model", "device", "port", "browsers", "log"):
        if report.get(name):
            print(f"{name:9}{report[name]}")


def stop(_: argparse.Namespace) -> None:
    print("Stopped." if lifecycle.stop() else "Seamline was not running.", file=sys.stderr)
