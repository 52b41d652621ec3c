"""`seamline status` and `seamline doctor`."""

import argparse
import json
from dataclasses import asdict

from seamline.desktop import browsers, diagnosis
from seamline.service import lifecycle
from seamline.settings import Settings


def status(args: argparse.Namespace) -> None:
    _report(args.json, deep=False)


def doctor(args: argparse.Namespace) -> int:
    return int(any(finding.fault for finding in _report(args.json, deep=True)))


def _report(as_json: bool, deep: bool) -> list[diagnosis.Finding]:
    health = lifecycle.describe()
    findings = diagnosis.examine(health, deep)
    if as_json:
        report = health or {"running": False, "status": "stopped", "model": Settings.load().model}
        report |= {"browsers": browsers.registered(), "log": str(lifecycle.log_file())}
        print(json.dumps(report | {"findings": [*map(asdict, findings)]}))
        return findings
    for finding in findings:
        print(f"{finding.part:10}{'FAULT: ' * finding.fault}{finding.text}")
        if finding.remedy:
            print(f"{'':10}  {finding.remedy}")
    print(f"{'log':10}{lifecycle.log_file()}")
    return findings
