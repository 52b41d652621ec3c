"""Keeps a profile or the peer in a process apart, so that its start and memory are its own."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from seamline.errors import SeamlineError

PEER, DEEP = "peer", "deep check"


class Contender:
    def __init__(self, name: str, first_text: str) -> None:
        self.name = name
        began = time.perf_counter()
        command = [sys.executable, "-P", "-m", "seamline.bench.contender", name]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ask("check", first_text)
        self.cold_seconds = time.perf_counter() - began

    def ask(self, question: str, text: str = "") -> Any:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(json.dumps([question, text]).encode() + b"\n")
        self._process.stdin.flush()
        if not (line := self._process.stdout.readline()):
            raise SeamlineError("internal", f"`{self.name}` stopped, for the reason above.")
        return json.loads(line)

    def close(self) -> None:
        self._process.communicate()


def peak_bytes() -> int:
    if sys.platform == "linux":
        # getrusage would include the peak of the process that started this one.
        status = Path("/proc/self/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024
    elif sys.platform == "win32":  # noqa: RET505
        import psutil

        return int(psutil.Process().memory_info().peak_wset)
    else:
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _main(name: str) -> None:
    subject: Any
    if name == PEER:
        from seamline.bench.peer import Peer

        subject = Peer()
    elif name == DEEP:
        from seamline.bench.deep import Deep

        subject = Deep()
    else:
        from seamline.bench.product import Product

        subject = Product(name)
    for question, text in map(json.loads, sys.stdin):
        began = time.perf_counter()
        answer = peak_bytes() if question == "memory" else getattr(subject, question)(text)
        if question == "check":
            answer = {"seconds": time.perf_counter() - began, "stages": answer}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    try:
        _main(sys.argv[1])
    except SeamlineError as error:
        sys.exit(error.message)
