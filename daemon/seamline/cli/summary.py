"""Several results in the terminal, as a table."""

import sys
from collections.abc import Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from seamline.report import table
from seamline.report.characters import one_line
from seamline.submissions.submission import Submission


def show(submissions: Sequence[Submission]) -> None:
    shown = Table(*(Column(heading, overflow="fold") for heading in table.HEADINGS), box=None)
    for submission in submissions:
        row = table.row(submission)
        name = one_line(submission.label) + (f" ({row['fields']})" if row["fields"] else "")
        cells = (
            name,
            row["verdict"],
            row["generated"],
            row["unchecked"],
            row["source"],
            row["notes"],
        )
        shown.add_row(*map(Text, cells), style="yellow" if row["tone"] == "machine" else None)
    # A pipe has no width of its own, and a folded name could not be searched for.
    console = Console(highlight=False, width=None if sys.stdout.isatty() else 1000)
    console.print(shown)
    if notes := table.footnotes(submissions):
        console.print(Text("\n" + "\n".join(notes)))
