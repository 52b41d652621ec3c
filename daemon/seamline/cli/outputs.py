"""The CSV and the report of a run of `check`, which keep what is finished however it ends."""

import sys
from collections.abc import Sequence
from pathlib import Path

from seamline.cli import display
from seamline.cli.destination import Destination
from seamline.errors import SeamlineError
from seamline.report import saving
from seamline.report.spreadsheet import BYTE_ORDER_MARK, Spreadsheet
from seamline.submissions.batch import Batch
from seamline.submissions.submission import SharedPassage, Submission


class Outputs:
    def __init__(self, csv: str | None, report: str | None, inputs: Sequence[str]) -> None:
        """`csv` may be `-`, for standard output."""
        self._piped, self._csv, self._report = csv == "-", None, None
        self._sheet, self._rows, self._stuck = Spreadsheet(()), 0, False
        try:
            self._csv = Destination(csv) if csv and not self._piped else None
            self._report = Destination(report) if report else None
            if clash := next((name for name in inputs if self._is_destination(name)), None):
                raise SeamlineError(
                    "bad_file", f"{clash} is to be checked, so it cannot be written."
                )
        except SeamlineError:
            for destination in self._destinations:
                destination.discard()
            raise

    @property
    def _destinations(self) -> list[Destination]:
        return [each for each in (self._csv, self._report) if each]

    def _is_destination(self, name: str) -> bool:
        path = Path(name)
        return any(each.owns(path) and each.path.name == path.name for each in self._destinations)

    def owns(self, path: Path) -> bool:
        return any(destination.owns(path) for destination in self._destinations)

    def begin(self, batch: Batch) -> None:
        self._sheet = Spreadsheet(batch.submissions)
        self._write(("" if self._piped else BYTE_ORDER_MARK) + self._sheet.header())

    def add(self, submission: Submission) -> None:
        """If the disk fills, the run goes on, and `finish` tries again from that row."""
        if not self._stuck:
            try:
                self._write_row(submission)
            except SeamlineError:
                self._stuck = True

    def _write_row(self, submission: Submission) -> None:
        self._write(self._sheet.line(submission))
        self._rows += 1

    def _write(self, lines: str) -> None:
        if self._csv:
            self._csv.append(lines.encode())
        elif self._piped:
            sys.stdout.buffer.write(lines.encode())
            sys.stdout.buffer.flush()

    def finish(self, batch: Batch, stopped: bool) -> bool:
        """Return whether all could be written. Even a stopped run has a row for each text."""
        submissions, written = batch.as_stopped(), True
        checked = any(each.result for each in submissions)
        for destination in self._destinations:
            replaces = destination.path.exists()
            if not checked and (stopped or replaces):
                destination.discard()
                if replaces:
                    display.warn(f"Nothing was checked, so {destination.name} is left as it was.")
                continue
            try:
                self._complete(destination, submissions, batch.shared)
                if not (stopped and replaces):
                    destination.take_place()
            except SeamlineError as error:
                written = False
                display.warn(error.message)
            self._tell_what_is_kept(destination, stopped)
        return written

    def _complete(
        self, destination: Destination, submissions: list[Submission], shared: list[SharedPassage]
    ) -> None:
        if destination is self._csv:
            for submission in submissions[self._rows :]:
                self._write_row(submission)
        else:
            form: saving.Format = "zip" if destination.name.lower().endswith(".zip") else "html"
            destination.append(saving.saved(form, submissions, shared)[1])

    def _tell_what_is_kept(self, destination: Destination, stopped: bool) -> None:
        if not destination.draft.exists():
            if stopped:
                display.warn(f"What was finished is in {destination.name}.")
        elif destination.draft.stat().st_size:
            display.warn(f"What was finished is in {destination.draft}.")
        else:
            destination.discard()
