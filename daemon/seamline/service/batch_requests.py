"""Answers the requests about one batch of files, which is held in memory alone."""

import base64
import binascii
import io
from collections.abc import Callable, Iterable
from dataclasses import replace

from seamline import limits
from seamline.detect.detector import Detector
from seamline.detect.result import Result
from seamline.errors import SeamlineError
from seamline.profiles import catalogue
from seamline.profiles.profile import Profile
from seamline.readers import files
from seamline.readers.contents import Contents
from seamline.report import saving, table
from seamline.service.batch_messages import (
    AddFile,
    BatchState,
    CheckBatch,
    OpenBatch,
    SaveBatch,
    Stage,
)
from seamline.settings import Settings
from seamline.submissions import gathering
from seamline.submissions.batch import Batch
from seamline.submissions.submission import Submission

Tell = Callable[[Stage, int, int, BatchState], None]
"""Sends progress, and raises if the request has been cancelled."""

# These keep each message well under the longest that the daemon takes from a worker.
_ROWS_A_MESSAGE = 200
_CHARACTERS_A_MESSAGE = 2_000_000


class BatchRequests:
    def __init__(self) -> None:
        self._batch, self._gatherer = Batch(), gathering.Gatherer()
        self._upload = io.BytesIO()
        self._bundles: set[str] = set()
        self._loaded: tuple[str, Detector] | None = None
        self._checked_with: object = None
        self._sent: dict[int, table.Row] = {}

    def open(self, request: OpenBatch) -> BatchState:
        self._batch, self._bundles, self._sent = Batch(), set(), {}
        self._gatherer = gathering.Gatherer(request.get("column"), request.get("pool"))
        return {}

    def detector(self) -> tuple[Detector, str | None]:
        """The active model's, or else the stand-in's and the name of the one it stands in for."""
        asked = Settings.load().model
        model = asked if catalogue.has_arrived(asked) else catalogue.STAND_IN
        if not self._loaded or self._loaded[0] != model:
            self._loaded = None
            self._loaded = model, Detector(Profile(catalogue.named(model)))
        return self._loaded[1], None if model == asked else asked

    def add(self, request: AddFile, tell: Tell) -> BatchState:
        name = request["name"]
        if request.get("assignment"):
            if not (stream := self._received(request)):
                return {}
            return {"added": True, "text": files.read_text(stream, gathering.suffix_of(name))}
        if (found := self._submissions(request)) is None:
            return {}
        for submission in found:
            self._batch.add(submission)
            # A table's rows come all at once, and a zip's members one by one.
            if not submission.rows:
                tell("reading", 0, 0, self._changes([len(self._batch.submissions) - 1]))
        self._tell_changes(tell, "reading")
        return {"added": True}

    def _submissions(self, request: AddFile) -> Iterable[Submission] | None:
        """None if more of the file is to come."""
        name = request["name"]
        if gathering.is_nobodys(name) or (bundle := gathering.bundle_of(name)) in self._bundles:
            return []
        if bundle:
            self._bundles.add(bundle)
            return [Submission(bundle, bundle, error=files.advice(".pages"))]
        file = Submission(name, name)
        try:
            stream = self._received(request)
        except SeamlineError as error:
            if error.code == "bad_request":
                raise
            return [replace(file, error=error)]
        alone = request.get("alone", False)
        return self._gatherer.stream(file, stream, alone=alone) if stream else None

    def _received(self, request: AddFile) -> io.BytesIO | None:
        """The file, once it is whole."""
        if request.get("unreadable"):
            raise SeamlineError(
                "bad_file", "The browser could not open it. It may have been moved."
            )
        limits.require_size(request["size"], gathering.size_limit(request["name"]), "It is")
        if not request["offset"]:
            self._upload = io.BytesIO()
        try:
            piece = base64.b64decode(request["data"], validate=True)
        except (binascii.Error, ValueError) as error:
            raise SeamlineError("bad_request", "The file's data is not Base64.") from error
        if not self._upload.tell() == request["offset"] <= request["size"] - len(piece):
            raise SeamlineError("bad_request", "The file's pieces are out of order, or too long.")
        self._upload.write(piece)
        if self._upload.tell() < request["size"]:
            return None
        whole, self._upload = self._upload, io.BytesIO()
        whole.seek(0)
        return whole

    def check(self, request: CheckBatch, tell: Tell) -> BatchState:
        batch, quotations = self._batch, request.get("quotations", False)
        tell("loading", 0, 0, {})
        detector, stands_in_for = self.detector()
        if self._checked_with != (wanted := (detector.profile.manifest.version, quotations)):
            self._checked_with = wanted
            batch.forget_results()
        given = [request["ignore"]] if request.get("ignore", "").strip() else []
        notes = batch.ignore(given, keep=lambda passage: passage in request.get("keep", ()))
        self._tell_changes(tell, "scoring")
        done, total = 0, sum(len(each.contents.text) for each in batch.submissions)
        tell("scoring", done, total, {"shared": batch.shared, "notes": notes})

        def check(contents: Contents) -> Result:
            length = len(contents.text)
            result = detector.check(
                contents,
                lambda step: tell("scoring", done + length * step.done // step.total, total, {}),
                quotations,
            )
            return result | {"stands_in_for": stands_in_for}

        for index, submission in enumerate(batch.check(check)):
            done += len(submission.contents.text)
            tell("scoring", done, total, self._changes([index]))
        return {"notes": [*notes, *table.footnotes(batch.submissions)]}

    def _tell_changes(self, tell: Tell, stage: Stage) -> None:
        indices = range(len(self._batch.submissions))
        for at in indices[::_ROWS_A_MESSAGE]:
            if (state := self._changes(indices[at : at + _ROWS_A_MESSAGE]))["rows"]:
                tell(stage, 0, 0, state)

    def _changes(self, indices: Iterable[int]) -> BatchState:
        rows = {index: table.row(self._batch.submissions[index]) for index in indices}
        changed = {index: row for index, row in rows.items() if self._sent.get(index) != row}
        self._sent |= changed
        return {"rows": {str(index): row for index, row in changed.items()}}

    def forget_what_was_sent(self) -> None:
        """The daemon drops a cancelled request's last messages."""
        self._sent = {}

    def save(self, request: SaveBatch, tell: Tell) -> BatchState:
        submissions = self._batch.as_stopped()
        if (row := request.get("row")) is not None:
            if not 0 <= row < len(submissions):
                raise SeamlineError("bad_request", f"The batch has no row {row}.")
            submissions = [submissions[row]]
        name, data = saving.saved(request["format"], submissions, self._batch.shared)
        content = base64.b64encode(data).decode()
        for at in range(0, len(content), _CHARACTERS_A_MESSAGE):
            tell("saving", at, len(content), {"data": content[at : at + _CHARACTERS_A_MESSAGE]})
        return {"name": name}
