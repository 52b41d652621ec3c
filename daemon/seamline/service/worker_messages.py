"""Every message between the daemon and its workers. An `id` here is the daemon's own ticket.

A batch's process takes and gives the messages of `batch_messages`, and `protocol.Cancel`.
"""

from typing import Literal

from typing_extensions import TypedDict

from seamline.detect.result import Result
from seamline.service import protocol


class Check(protocol.Text):
    type: Literal["check"]
    model: str


class Load(TypedDict):
    type: Literal["load"]
    model: str


class Unload(TypedDict):
    """Checks that are using the model finish with it."""

    type: Literal["unload"]
    model: str


class StopDownload(TypedDict):
    """It goes on if a check is waiting for it."""

    type: Literal["stop_download"]
    model: str


class Checked(TypedDict):
    type: Literal["result"]
    id: str
    result: Result


class Coming(TypedDict):
    type: Literal["downloading", "loading"]
    model: str
    done: int
    total: int


class Loaded(TypedDict):
    """Sent again if the model moves to another runtime."""

    type: Literal["loaded"]
    model: str
    downloaded: bool
    device: str
    precision: str
    message: str | None


class Failed(protocol.Problem):
    type: Literal["failed"]
    model: str


class Stopped(TypedDict):
    type: Literal["stopped"]
    model: str


class UsingGpu(TypedDict):
    """Sent before the GPU is touched, since its driver may end the process without a word."""

    type: Literal["using_gpu"]


Order = Check | protocol.ReadPage | protocol.Cancel | Load | Unload | StopDownload
ModelState = Coming | Loaded | Failed
Reply = protocol.Progress | Checked | protocol.Page | protocol.Error
Event = Reply | ModelState | Stopped | UsingGpu

DeepOrder = protocol.DeepCheck | protocol.InstallDeep
DeepEvent = protocol.Progress | protocol.DeepAnswer | protocol.Installed | protocol.Error
