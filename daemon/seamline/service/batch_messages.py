"""The messages about a batch of files, which `protocol` includes."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from seamline.report.saving import Format
from seamline.report.table import Row
from seamline.submissions.submission import SharedPassage

_Id = Annotated[str, Field(min_length=1, max_length=128)]
Stage = Literal["reading", "loading", "scoring", "saving"]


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
    alone: NotRequired[bool]
    """If it is a zip, it holds the whole batch, and its members need not go by its name."""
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
    format: Format
    row: NotRequired[int]
    """Only this one's report."""


class BatchState(TypedDict):
    """What has changed. A `progress` message of a batch carries it, and so does the last answer."""

    rows: NotRequired[dict[str, Row]]
    """By their number, from 0."""
    shared: NotRequired[list[SharedPassage]]
    notes: NotRequired[list[str]]
    added: NotRequired[bool]
    """No more of the file is wanted."""
    text: NotRequired[str]
    """Of an assignment."""
    data: NotRequired[str]
    """The next piece of what is saved, in Base64."""
    name: NotRequired[str]


class BatchProgress(BatchState):
    type: Literal["progress"]
    id: str
    stage: Stage
    done: int
    total: int


class BatchDone(BatchState):
    type: Literal["batch"]
    id: str


BatchRequest = OpenBatch | AddFile | CheckBatch | SaveBatch
