"""`seamline check --batch`: one JSON object a line in, and one a line out."""

import json
import math
import sys
from collections.abc import Callable, Iterator
from typing import BinaryIO

from seamline.detect.result import Result
from seamline.errors import SeamlineError
from seamline.limits import MAX_MESSAGE_BYTES

_Check = Callable[[str, bool], Result]


def run(name: str, check: _Check, quotations: bool) -> int:
    """`quotations` holds for the lines that do not say."""
    failed = False
    with sys.stdin.buffer if name == "-" else open(name, "rb") as stream:
        for number, line in enumerate(_lines(stream), 1):
            if line.strip():
                answer = _answer(line, number, check, quotations)
                failed |= "error" in answer
                print(json.dumps(answer), flush=True)
    return int(failed)


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of a line that is over the limit, only enough is kept to show that it is."""
    while line := (rest := stream.readline(MAX_MESSAGE_BYTES + 1)):
        while len(rest) > MAX_MESSAGE_BYTES and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_MESSAGE_BYTES + 1)
        yield line


def _answer(line: bytes, number: int, check: _Check, quotations: bool) -> dict[str, object]:
    id = None
    try:
        if len(line) > MAX_MESSAGE_BYTES:
            id = _leading_id(line)
            raise SeamlineError("too_long", f"Line {number} is over {MAX_MESSAGE_BYTES:,} bytes.")
        try:
            request = json.loads(
                line.decode("utf-8-sig"), parse_constant=_refuse, parse_float=_finite
            )
        except (ValueError, RecursionError) as error:
            raise SeamlineError(
                "bad_request", f"Line {number} is not JSON in UTF-8: {error}"
            ) from error
        id = request.get("id") if isinstance(request, dict) else None
        if not isinstance(request, dict) or not isinstance(request.get("text"), str):
            raise SeamlineError("bad_request", f'Line {number} has no string under "text".')
        if not isinstance(asked := request.get("quotations", quotations), bool):
            raise SeamlineError(
                "bad_request", f'In line {number}, "quotations" is neither true nor false.'
            )
        return {"id": id, **check(request["text"], asked)}
    except SeamlineError as error:
        return {"id": id, "error": error.to_dict()}


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not a JSON value")


def _finite(number: str) -> float:
    """Infinity could not be written back as JSON."""
    if not math.isfinite(value := float(number)):
        raise ValueError(f"{number[:40]} is too large a number")
    return value


def _leading_id(cut_line: bytes) -> object:
    from pydantic_core import from_json

    try:
        id = from_json(cut_line[:4096], allow_partial=True).get("id")
        json.dumps(id, allow_nan=False)
    except (ValueError, AttributeError):
        return None
    return id
