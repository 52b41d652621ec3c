"""A batch as a table for people: the same rows in the extension, the report and the terminal."""

import json
from collections.abc import Iterable

from typing_extensions import TypedDict

from seamline.detect.result import Result
from seamline.report import wording
from seamline.report.characters import one_line
from seamline.submissions.submission import Submission

HEADINGS = ("File", "Verdict", "Looks generated", "Not checked", "Suspected source", "Notes")
_FIELDS_SHOWN = 4
_LONGEST_FIELD = 40
_MOST_PAGES = 8


class Row(TypedDict):
    name: str
    fields: str
    """The first few of a table row's other cells, such as its author."""
    tone: wording.Tone
    verdict: str
    generated: str
    unchecked: str
    source: str
    notes: str
    urgency: float
    """The higher, the more it needs a look."""
    checked: bool
    judged: bool
    """It has enough English prose for a verdict."""


def row(submission: Submission) -> Row:
    found: Row = {
        "name": one_line(submission.title),
        "fields": _some_fields(submission),
        "tone": "neutral",
        "verdict": "Not checked" if submission.error else "Waiting",
        "generated": "",
        "unchecked": "",
        "source": "",
        "notes": one_line(" ".join([*_where(submission), *notes(submission)])),
        "urgency": 2 if submission.error else -1,
        "checked": submission.result is not None,
        "judged": False,
    }
    if not (result := submission.result):
        return found
    family = result["source"] and result["source"]["family"]
    flagged, judged = wording.is_flagged(result), result["probability"] is not None
    return found | {
        "tone": wording.tone(result),
        "verdict": wording.headline(result),
        "generated": wording.percent(result["machine_share"] or 0) if flagged else "",
        "unchecked": wording.percent(result["unchecked_share"] if judged else 1),
        "judged": judged,
        "source": wording.family_name(family) if family else "",
        "urgency": _urgency(result),
    }


def _urgency(result: Result) -> float:
    """Flagged texts, then tampered ones, files that could not be read, and all that is unsure."""
    if wording.is_flagged(result):
        return 4 + (result["machine_share"] or 0)
    if result["tampering"] or result["citation_tokens"]:
        return 3
    if result["probability"] is None:
        # An export may have hundreds of short rows, which must not bury the inconclusive ones.
        return 0.5
    return 0 if wording.tone(result) == "human" else 1


def notes(submission: Submission) -> list[str]:
    """In brief, for a cell."""
    if not (result := submission.result):
        return submission.messages
    tampering = result["tampering"]
    holds = {
        "look-alike or invisible characters": tampering
        and (tampering["lookalikes"] or tampering["invisibles"]),
        "hidden text": tampering and tampering["hidden_words"],
        "citation tokens from a chat": result["citation_tokens"],
    }
    ignored = any(sentence["skipped"] == "ignored" for sentence in result["sentences"])
    unscored = result["reason"] == "no_prose"
    return [
        *submission.messages,
        *([wording.EDITED] if result["edited"] else []),
        *([wording.skipped(result)] if ignored or unscored or wording.scope(result) else []),
        *(f"It has {what}." for what, count in holds.items() if count),
    ]


def _where(submission: Submission) -> list[str]:
    if not submission.result or submission.result["verdict"] != "mixed":
        return []
    passages = wording.passages(submission.contents.text, submission.result)
    pages = [*dict.fromkeys(filter(None, map(wording.pages, passages)))]
    more = " and later" if pages[_MOST_PAGES:] else ""
    where = f", on {', '.join(pages[:_MOST_PAGES])}{more}" if pages else ""
    return [f"{wording.counted(len(passages), 'passage')}{where}."]


def field_text(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def _some_fields(submission: Submission) -> str:
    values = (one_line(field_text(value)) for value in submission.fields.values())
    return " · ".join([v for v in values if 0 < len(v) <= _LONGEST_FIELD][:_FIELDS_SHOWN])


def footnotes(submissions: Iterable[Submission]) -> list[str]:
    """How often the table as a whole is wrong."""
    judged = [s.result for s in submissions if s.result and s.result["probability"] is not None]
    if not judged:
        return []
    expected = wording.false_alarms_expected([result["false_alarm_rate"] for result in judged])
    return [
        f"A verdict is not proof. {expected}",
        f"“No sign” does not show that a person wrote a text. {wording.misses(judged[0])}",
        *([wording.stand_in(judged[0])] if judged[0]["stands_in_for"] else []),
    ]
