"""The files that a batch is saved as, and their names."""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from typing import Literal

from seamline.report import document
from seamline.report.characters import one_line
from seamline.report.spreadsheet import BYTE_ORDER_MARK, Spreadsheet
from seamline.submissions.submission import SharedPassage, Submission

Format = Literal["csv", "html", "zip"]

_NOT_IN_A_NAME = re.compile(r' ?[<>:"/\\|?*]+ ?')
# File systems allow 255 bytes, and the name gets an ending.
_LONGEST_BYTES = 200


def saved(
    form: Format, submissions: Sequence[Submission], shared: Iterable[SharedPassage]
) -> tuple[str, bytes]:
    """A name and the contents. The zip has each writer's own report."""
    if form == "zip":
        return "Seamline reports.zip", _zipped_reports(submissions)
    if form == "csv":
        sheet = Spreadsheet(submissions)
        lines = [BYTE_ORDER_MARK, sheet.header(), *map(sheet.line, submissions)]
        return "Seamline table.csv", "".join(lines).encode()
    if len(submissions) == 1:
        return report_name(submissions[0]), document.of_one(submissions[0]).encode()
    ignored = [passage["text"] for passage in shared if passage["ignored"]]
    return "Seamline report.html", document.of_all(submissions, ignored).encode()


def report_name(submission: Submission, ending: str = "") -> str:
    stem = _NOT_IN_A_NAME.sub(" - ", one_line(submission.title)).strip(" .-")
    stem = stem.encode()[:_LONGEST_BYTES].decode(errors="ignore")
    return f"{stem or 'Seamline'} - report{ending}.html"


def _zipped_reports(submissions: Iterable[Submission]) -> bytes:
    packed, taken = io.BytesIO(), set()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for submission in submissions:
            name, copies = report_name(submission), 1
            # Windows and macOS take names that differ only in case for one.
            while name.casefold() in taken:
                name = report_name(submission, f" {(copies := copies + 1)}")
            taken.add(name.casefold())
            archive.writestr(name, document.of_one(submission))
    return packed.getvalue()
