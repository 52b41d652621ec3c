"""Makes a submission of each row of a table, and of short rows that share an author."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from seamline import limits
from seamline.errors import SeamlineError
from seamline.readers.contents import Contents
from seamline.readers.tables import Table
from seamline.submissions.submission import Submission


def of_table(
    file: Submission, table: Table, column: str | None, pool: str | None
) -> Iterator[Submission]:
    column = table.column(column) if column else table.text_column()
    pool = pool and table.column(pool)
    short: dict[str, list[Submission]] = defaultdict(list)
    for number, row in enumerate(table.rows, 1):
        fields = {name: cell for name, cell in row.cells.items() if name != column}
        submission, text = replace(file, rows=(number,), fields=fields), row.cells.get(column)
        if row.fault or not isinstance(text, str):
            error = SeamlineError("bad_file", row.fault or f"It has no text under “{column}”.")
            yield replace(submission, error=error)
            continue
        yield (submission := replace(submission, contents=Contents(text)))
        author = "" if not pool or fields.get(pool) is None else str(fields[pool]).strip()
        # Rows with no author are not one person's.
        if author and 0 < len(text.split()) < limits.MIN_WORDS:
            short[author].append(submission)
    for author, members in short.items():
        if pool and members[1:]:
            yield _pooled(members, pool, author)


def _pooled(members: list[Submission], pool: str, author: str) -> Submission:
    note = f"The verdict is on these rows together, and not on any one. Their “{pool}” is the same."
    text = "\n\n".join(member.contents.text.strip() for member in members)
    rows = tuple(member.rows[0] for member in members)
    return replace(
        members[0], contents=Contents(text, notes=(note,)), rows=rows, fields={pool: author}
    )
