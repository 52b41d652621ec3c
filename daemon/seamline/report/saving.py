"""Names for saved reports, and a zip of each writer's own."""

import io
import re
import zipfile
from collections.abc import Iterable

from seamline.report import document
from seamline.report.characters import one_line
from seamline.submissions.submission import Submission

_NOT_IN_A_NAME = re.compile(r' ?[<>:"/\\|?*]+ ?')
# File systems allow 255 bytes, and the name gets an ending.
_LONGEST_BYTES = 200


def of_report(submission: Submission, ending: str = "") -> str:
    stem = _NOT_IN_A_NAME.sub(" - ", one_line(submission.title)).strip(" .-")
    stem = stem.encode()[:_LONGEST_BYTES].decode(errors="ignore")
    return f"{stem or 'Seamline'} - report{ending}.html"


def zipped_reports(submissions: Iterable[Submission]) -> bytes:
    packed, taken = io.BytesIO(), set()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for submission in submissions:
            name, copies = of_report(submission), 1
            # Windows and macOS take names that differ only in case for one.
            while name.casefold() in taken:
                name = of_report(submission, f" {(copies := copies + 1)}")
            taken.add(name.casefold())
            archive.writestr(name, document.of_one(submission))
    return packed.getvalue()
