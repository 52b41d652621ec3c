"""Every message on /v1/ws. docs/protocol.md has an example of each."""

import json
from collections.abc import Callable
from typing import Annotated, Literal, NotRequired

from pydantic import Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from seamline.detect.result import Dart, DeepStage, Result, Span
from seamline.errors import ErrorCode, SeamlineError
from seamline.profiles.catalogue import Entry, entries
from seamline.readers.contents import Role
from seamline.report.wording import Summary
from seamline.service.batch_messages import BatchDone, BatchProgress, BatchRequest

VERSION = 1

Name = Annotated[str, Field(min_length=1, max_length=128)]
Nonce = Annotated[str, Field(pattern="^[0-9a-f]{32,128}$")]
Stage = Literal["queued", "downloading", "loading", "scoring", "installing"] | DeepStage


class Hello(TypedDict):
    type: Literal["hello"]
    version: int
    nonce: Nonce


class Pair(TypedDict):
    type: Literal["pair"]
    nonce: Nonce
    proof: Name


class Auth(TypedDict):
    type: Literal["auth"]
    proof: Name


class Block(Span):
    role: Role


class Text(TypedDict):
    id: Name
    text: str
    blocks: NotRequired[list[Block]]
    quotations: NotRequired[bool]


class Check(Text):
    type: Literal["check"]
    model: NotRequired[Name | None]


class DeepCheck(Text):
    type: Literal["deep_check"]
    spans: NotRequired[list[Span]]


class ReadPage(TypedDict):
    type: Literal["read_page"]
    id: Name
    markup: str


class Report(TypedDict):
    type: Literal["report"]
    id: Name
    text: str
    result: Result
    title: NotRequired[str | None]
    address: NotRequired[str | None]
    dart: NotRequired[Dart | None]
    notes: NotRequired[list[str]]


class Ping(TypedDict):
    type: Literal["ping"]
    id: Name


class InstallDeep(TypedDict):
    type: Literal["install_deep"]
    id: Name


class Cancel(TypedDict):
    type: Literal["cancel"]
    id: Name


class ListModels(TypedDict):
    type: Literal["list_models"]
    id: Name


class UseModel(TypedDict):
    type: Literal["use_model"]
    id: Name
    name: Name


class Unload(TypedDict):
    type: Literal["unload"]
    id: Name


class NewCode(TypedDict):
    type: Literal["new_code"]
    id: Name


class Paired(TypedDict):
    type: Literal["paired"]
    secret: str
    proof: str


class Code(TypedDict):
    type: Literal["code"]
    id: str
    code: str


class Challenge(TypedDict):
    type: Literal["challenge"]
    version: int
    nonce: str
    proof: str


class Ready(TypedDict):
    type: Literal["ready"]
    daemon: str
    max_characters: int


class Progress(TypedDict):
    type: Literal["progress"]
    id: str
    stage: Stage
    done: int
    total: int


class Answer(TypedDict):
    type: Literal["result"]
    id: str
    result: Result
    summary: Summary


class PageBlock(Block):
    elements: list[int]


class PageText(TypedDict):
    post: str | None
    text: str
    notes: list[str]
    blocks: list[PageBlock]


class Page(TypedDict):
    type: Literal["page"]
    id: str
    texts: list[PageText]


class File(TypedDict):
    type: Literal["file"]
    id: str
    name: str
    content: str


class Pong(TypedDict):
    type: Literal["pong"]
    id: str


class DeepAnswer(TypedDict):
    type: Literal["dart"]
    id: str
    dart: Dart


class Installed(TypedDict):
    type: Literal["installed"]
    id: str


class Problem(TypedDict):
    code: ErrorCode
    message: str


class Error(TypedDict):
    type: Literal["error"]
    id: str | None
    error: Problem


class Models(TypedDict):
    type: Literal["models"]
    id: str
    models: list[Entry]


_AboutAText = Check | DeepCheck | ReadPage | Report
_Request = InstallDeep | Cancel | ListModels | UseModel | Unload | NewCode | Ping
_Reply = Progress | Answer | DeepAnswer | Page | File | Installed | Error | Models | Code | Pong
ClientMessage = Hello | Pair | Auth | _AboutAText | BatchRequest | _Request
DaemonMessage = Challenge | Paired | Ready | BatchProgress | BatchDone | _Reply
Listener = Callable[[DaemonMessage], None]

_CLIENT: TypeAdapter[ClientMessage] = TypeAdapter(
    Annotated[ClientMessage, Field(discriminator="type")]
)


class MalformedError(SeamlineError):
    """A message that cannot be understood, with its `id` if that much could be read."""

    def __init__(self, message: str, id: str | None = None) -> None:
        super().__init__("bad_request", message)
        self.id = id


def parse(frame: str | bytes) -> ClientMessage:
    if not isinstance(frame, str):
        raise MalformedError("Messages are JSON in text frames, not binary ones.")
    try:
        fields = json.loads(frame)
    except (ValueError, RecursionError):
        raise MalformedError("The message is not valid JSON.") from None
    try:
        return _CLIENT.validate_python(fields, strict=True)
    except ValidationError as invalid:
        first = invalid.errors(include_input=False)[0]
        problem = (
            f"{first['loc'][-1]}: {first['msg']}" if first["loc"] else "it has no known `type`"
        )
        id = fields.get("id") if isinstance(fields, dict) else None
        usable = isinstance(id, str) and 0 < len(id) <= 128
        raise MalformedError(
            f"The message is malformed ({problem}).", id if usable else None
        ) from None


def error(id: str | None, failure: SeamlineError) -> Error:
    return {"type": "error", "id": id, "error": {"code": failure.code, "message": failure.message}}


def progress(id: str, stage: Stage, done: int = 0, total: int = 0) -> Progress:
    return {"type": "progress", "id": id, "stage": stage, "done": done, "total": total}


def models(id: str) -> Models:
    return {"type": "models", "id": id, "models": entries()}
