"""The one exception that Seamline raises on purpose."""

from typing import Literal

ErrorCode = Literal[
    "too_long",
    "bad_request",
    "bad_file",
    "unknown_model",
    "model_unavailable",
    "missing_extra",
    "bad_settings",
    "port_in_use",
    "daemon_failed",
    "unsupported_version",
    "unauthorized",
    "busy",
    "cancelled",
    "worker_crashed",
    "internal",
]


class SeamlineError(Exception):
    """A failure with a stable `code` for programs and a `message` for people."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code: ErrorCode = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    def to_dict(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}


def summary(error: BaseException) -> str:
    """Another library's error in one line, to be quoted in a message."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
