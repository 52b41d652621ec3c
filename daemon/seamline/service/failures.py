"""Turns any exception into an error that a client may be shown."""

import errno
import logging
import traceback

from seamline.errors import SeamlineError
from seamline.storage import CannotWriteError


def explain(failure: BaseException) -> SeamlineError:
    if isinstance(failure, SeamlineError):
        return failure
    if isinstance(failure, CannotWriteError):
        return SeamlineError("model_unavailable", str(failure))
    if isinstance(failure, OSError) and failure.errno == errno.ENOSPC:
        return SeamlineError("model_unavailable", "The disk is full. Make room, and try again.")
    # An exception's message may quote the checked text, so only its kind and place are logged.
    kind = type(failure).__name__
    logging.error("%s in\n%s", kind, "".join(traceback.format_tb(failure.__traceback__)))
    return SeamlineError("internal", f"Seamline failed with {kind}. Its log says where.")


def stopped(process: str, cause: str) -> SeamlineError:
    return SeamlineError(
        "worker_crashed",
        f"{process} stopped ({cause}). Try again, which starts a new one. If this keeps "
        "happening, close other programs to free memory, and run `seamline doctor`.",
    )
