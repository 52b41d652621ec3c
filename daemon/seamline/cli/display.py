"""A result in the terminal: the text with its marks, then the verdict in words."""

import sys

from rich.console import Console
from rich.text import Text
from tqdm import tqdm

from seamline.detect.result import Result
from seamline.report import wording
from seamline.report.characters import harmless, one_line

_COLOURS = {"human": "green", "neutral": "default", "machine": "yellow"}


def warn(message: str) -> None:
    """On standard error, above any progress bar."""
    tqdm.write(f"seamline: {one_line(message)}", file=sys.stderr)


def show(text: str, result: Result) -> None:
    console, summary = Console(highlight=False), wording.summarize(text, result)
    if marked := _marked(text, result):
        console.print(marked, end="\n\n")
    console.print(Text(summary["headline"], f"bold {_COLOURS[summary['tone']]}"))
    quoted = any(sentence["skipped"] == "quotation" for sentence in result["sentences"])
    lines = [
        summary["lead"],
        *map(_passage, summary["passages"]),
        summary["source"],
        *summary["notes"],
        "To check quotations too, add --quotations." if quoted else None,
        summary["caution"],
    ]
    for line in filter(None, lines):
        console.print(Text(line))


def _passage(passage: wording.Passage) -> str:
    pages = wording.pages(passage)
    return f"{passage['label']} “{passage['quotation']}”{pages and f' ({pages})'}"


def _marked(text: str, result: Result) -> Text:
    """Each mark is given in words too, for a pipe and for those who do not see the colour."""
    marked, done = Text(), 0
    starts, ends = ({span[edge] for span in result["spans"]} for edge in ("start", "end"))
    onset = result["onset"]["start"] if result["onset"] else None
    machine, page = False, 1
    for sentence in result["sentences"]:
        start, end = sentence["start"], sentence["end"]
        marked.append(harmless(text[done:start]))
        if sentence["page"] and sentence["page"] != page:
            marked.append(f"[page {(page := sentence['page'])}] ", "bold dim")
        machine = machine or start in starts
        style = "yellow" if machine else ""
        if start in starts:
            marked.append("[likely machine from here] ", "bold")
            style = "black on yellow" if start == onset else style
        elif skipped := sentence["skipped"]:
            marked.append(f"[skipped: {wording.skip_name(skipped)}] ", "bold dim")
            style = "dim"
        marked.append(harmless(text[start:end]), style)
        if end in ends and sentence is not result["sentences"][-1]:
            marked.append(" [to here]", "bold")
        machine, done = machine and end not in ends, end
    return marked
