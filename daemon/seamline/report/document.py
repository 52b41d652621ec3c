"""The report: one HTML file that needs nothing else and can run nothing."""

import datetime
from collections.abc import Sequence
from importlib import resources
from xml.etree.ElementTree import Element, tostring

from seamline.detect.result import Dart, Result
from seamline.report import table, wording
from seamline.report.characters import one_line
from seamline.report.elements import Child, element
from seamline.report.marked_text import marked_text
from seamline.submissions.submission import Submission

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def of_one(submission: Submission) -> str:
    """It holds nothing of any other submission, so it can be handed to its writer."""
    return _document(submission.title, _section(submission, "text", _limits()))


def of_all(submissions: Sequence[Submission], shared: Sequence[str]) -> str:
    """`shared` are the passages that were ignored because most submissions hold them."""
    rows = sorted(((table.row(each), each) for each in submissions), key=lambda p: -p[0]["urgency"])
    title = f"{len(rows):,} texts"
    overview = element(
        "section",
        element("p", "Seamline report", kind="brand"),
        element("h1", title),
        element("p", "It names every writer, so hand each only their own report.", kind="note"),
        *(element("p", note) for note in table.footnotes(submissions)),
        _table([row for row, _ in rows]),
        element("h2", "Ignored, since most of the texts hold it") if shared else None,
        *(element("blockquote", passage) for passage in shared),
        _limits(),
        kind="overview",
    )
    sections = (_section(each, f"text-{n}") for n, (row, each) in enumerate(rows) if row["checked"])
    return _document(title, overview, *sections)


def _document(title: str, *sections: Element) -> str:
    style = resources.files(__package__).joinpath("report.css").read_text("utf-8")
    head = element(
        "head",
        element("meta", charset="utf-8"),
        Element("meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("title", f"Seamline report: {one_line(title)}"),
        element("style", style),
    )
    page = element("html", head, element("body", element("main", *sections)), lang="en")
    return f"<!doctype html>\n{tostring(page, 'unicode', method='html')}\n"


def _table(rows: Sequence[table.Row]) -> Element:
    lines = []
    for number, row in enumerate(rows):
        name = element("a", row["name"], href=f"#text-{number}") if row["checked"] else row["name"]
        lines.append(
            element(
                "tr",
                element("td", name, element("small", row["fields"]) if row["fields"] else None),
                element("td", row["verdict"], kind=row["tone"]),
                *(element("td", row[key]) for key in ("generated", "unchecked", "source", "notes")),
            )
        )
    header = element("tr", *(element("th", heading) for heading in table.HEADINGS))
    return element("table", element("thead", header), element("tbody", *lines))


def _section(submission: Submission, id: str, limits: Element | None = None) -> Element:
    top = element("p", "Seamline report", kind="brand"), element("h1", one_line(submission.title))
    if not (result := submission.result):
        why = (element("p", message) for message in submission.messages)
        return element("section", *top, _box("neutral", "Not checked", *why), id=id)
    text = submission.contents.text
    summary = wording.summarize(text, result)
    anchors = {p["start"]: f"{id}-passage-{n}" for n, p in enumerate(summary["passages"], 1)}
    return element(
        "section",
        *top,
        _provenance(submission, result, summary["length"]),
        _box(
            summary["tone"],
            summary["headline"],
            element("p", summary["lead"], kind="lead"),
            *(_passage(passage, anchors[passage["start"]]) for passage in summary["passages"]),
            *(element("p", line) for line in (summary["source"], summary["caution"]) if line),
            *(element("p", note, kind="note") for note in submission.messages + summary["notes"]),
        ),
        limits,
        element("h2", "The text"),
        element("p", _legend(result), kind="note") if _legend(result) else None,
        marked_text(text, result, anchors),
        _deep_check(result["dart"]) if "dart" in result else None,
        id=id,
    )


def _box(tone: wording.Tone, headline: str, *lines: Child) -> Element:
    return element("div", element("h2", headline, kind=tone), *lines, kind="verdict")


def _provenance(submission: Submission, result: Result, length: str) -> Element:
    facts = [
        *((name, table.field_text(value)) for name, value in submission.fields.items()),
        ("Length", length),
        ("Checked", datetime.date.today().strftime("%d %B %Y").lstrip("0")),
        ("Model", f"{result['model']}, version {result['model_version']}"),
    ]
    terms = ((element("dt", term), element("dd", value)) for term, value in facts if value)
    return element("dl", *(part for pair in terms for part in pair))


def _passage(passage: wording.Passage, anchor: str) -> Element:
    link = element("a", f"“{passage['quotation']}”", href=f"#{anchor}")
    pages = wording.pages(passage)
    return element("p", f"{passage['label']} ", link, pages and f" ({pages})")


def _legend(result: Result) -> str:
    marks = "Shaded, underlined sentences look generated. " if result["spans"] else ""
    return marks + ("Grey text was not checked." if wording.skipped(result) else "")


def _limits() -> Element:
    lines = element("ul", *(element("li", limit) for limit in wording.LIMITS))
    return element("div", element("h2", "How far to trust this"), lines, kind="limits")


def _deep_check(dart: Dart) -> Element:
    opinion = "It gives no opinion of who wrote the text."
    if dart["origin"] and dart["accuracy"] is not None:
        opinion = (
            f"Its opinion of the origin is {dart['origin']}. "
            f"Such an opinion is right for {dart['accuracy']:.0%} of texts."
        )
    rephrasings = zip(("once", "twice"), dart["rephrasings"] or (), strict=False)
    return element(
        "div",
        element("h2", "Deep check"),
        element("p", "A model rephrased a sample of the text, and the meanings were compared."),
        element("p", f"{opinion} It does not move the verdict."),
        *(element("blockquote", f"Rephrased {times}: {words}") for times, words in rephrasings),
    )
