"""A worker process's end of its channel to the daemon.

Orders come on standard input and events go to standard output, one JSON object a line.
"""

import errno
import json
import logging
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any

from seamline.errors import SeamlineError

Emit = Callable[[object], None]


def connect(on_order: Callable[[Any], None]) -> Emit:
    """`on_order` is called on another thread."""
    # Ctrl-C reaches the whole process group, and the daemon decides what follows.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a library prints must not land among the events.
    events = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    def listen() -> None:
        try:
            for line in sys.stdin:
                on_order(json.loads(line))
        finally:
            # The daemon is gone, however it went.
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    return lambda event: print(json.dumps(event), file=events, flush=True)


def explain(failure: BaseException) -> SeamlineError:
    if isinstance(failure, SeamlineError):
        return failure
    if isinstance(failure, OSError) and failure.errno == errno.ENOSPC:
        return SeamlineError(
            "model_unavailable", "The disk is full, so the model cannot be set up."
        )
    # An exception's message may quote the checked text, so only its kind and place are logged.
    kind = type(failure).__name__
    logging.error("%s in\n%s", kind, "".join(traceback.format_tb(failure.__traceback__)))
    return SeamlineError("internal", f"Seamline failed with {kind}. Its log says where.")
