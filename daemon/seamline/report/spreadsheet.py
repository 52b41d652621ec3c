"""A batch as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

from seamline.detect.result import Result
from seamline.report import table, wording
from seamline.report.characters import harmless, inert
from seamline.submissions.submission import Submission

_COLUMNS = (
    *("file", "verdict", "reason", "probability", "onset_sentence", "onset_text"),
    *("machine_share", "source", "words", "model", "notes"),
    *("headline", "unchecked_share", "onset_page", "post", "edited", "row"),
)
BYTE_ORDER_MARK = "\ufeff"
"""Excel takes a file without it for the system's legacy encoding."""


class Spreadsheet:
    """Its columns are known before any text is checked, so rows can be written as they finish."""

    def __init__(self, submissions: Iterable[Submission]) -> None:
        self._fields = [*dict.fromkeys(name for each in submissions for name in each.fields)]

    def header(self) -> str:
        names = [*_COLUMNS]
        for name in self._fields:
            while name.casefold() in map(str.casefold, names):
                name = f"input_{name}"
            names.append(name)
        return _line(names)

    def line(self, submission: Submission) -> str:
        own = cells(submission)
        kept = (table.field_text(submission.fields.get(name)) for name in self._fields)
        return _line([*own.values(), *kept])


def cells(submission: Submission) -> dict[str, str]:
    found: dict[str, object] = {"verdict": "error"}
    if result := submission.result:
        found = {**result, "source": result["source"] and result["source"]["family"]}
        found |= {"headline": wording.headline(result), "edited": str(result["edited"]).lower()}
        found |= _onset(submission.contents.text, result)
    found |= {
        "file": submission.file,
        "post": submission.contents.post,
        "row": " ".join(map(str, submission.rows)),
        "notes": " ".join(table.notes(submission)),
    }
    return {name: "" if found.get(name) is None else str(found[name]) for name in _COLUMNS}


def _onset(text: str, result: Result) -> dict[str, object]:
    if not (result["onset"] and result["source"]):
        return {}
    *_, sentence = so_far = result["sentences"][: result["onset"]["sentence"] + 1]
    return {
        # As a reader counts, to whom headings and hidden text are no sentences.
        "onset_sentence": sum(each["skipped"] not in ("heading", "hidden") for each in so_far),
        "onset_page": sentence["page"],
        "onset_text": " ".join(text[sentence["start"] : sentence["end"]].split()),
    }


def _line(values: Sequence[str]) -> str:
    line = io.StringIO()
    # Quoted throughout, so that a spreadsheet that splits at semicolons still sees one cell.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(inert(harmless(value)) for value in values)
    return line.getvalue()
