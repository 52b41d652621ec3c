"""The messages about a batch of files, which `protocol` includes."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from seamline.report.table import Row

_Id = Annotated[str, Field(min_length=1, max_length=128)]


class OpenBatch(TypedDict):
    """Begin a batch with no files, in place of this connection's last."""

    type: Literal["open_batch"]
    id: _Id
    column: NotRequired[str | None]
    pool: NotRequired[str | None]


class AddFile(TypedDict):
    type: Literal["add_file"]
    id: _Id
    name: Annotated[str, Field(min_length=1, max_length=4096)]
    data: str
    """A piece of the file, in Base64."""
    offset: int
    size: int
    """Of the whole file."""
    assignment: NotRequired[bool]
    """The file is not to be checked, and its text is sent back."""
    unreadable: NotRequired[bool]
    """The client could not open it. It gets a row all the same."""


class CheckBatch(TypedDict):
    type: Literal["check_batch"]
    id: _Id
    ignore: NotRequired[str]
    keep: NotRequired[list[str]]
    """Shared passages that are to be checked all the same."""
    quotations: NotRequired[bool]


class SaveBatch(TypedDict):
    type: Literal["save_batch"]
    id: _Id
    format: Literal["csv", "html", "zip"]
    row: NotRequired[int]
    """Only this one's report."""


class Shared(TypedDict):
    text: str
    submissions: int
    ignored: bool


class BatchState(TypedDict):
    """What has changed. A `progress` message of a batch carries it, and so does the last answer."""

    rows: NotRequired[dict[str, Row]]
    """By their number, from 0."""
    shared: NotRequired[list[Shared]]
    notes: NotRequired[list[str]]
    false_alarms: NotRequired[str]
    text: NotRequired[str]


class BatchProgress(BatchState):
    type: Literal["progress"]
    id: str
    stage: Literal["reading", "loading", "scoring"]
    done: int
    total: int


class BatchDone(BatchState):
    type: Literal["batch"]
    id: str


BatchRequest = OpenBatch | AddFile | CheckBatch | SaveBatch
