"""A class's essays on one assignment. A model wrote the assignment."""

import csv
import io

from documents import write_docx, write_zip
from labelled import HUMAN_PARAGRAPHS
from samples import HUMAN, MACHINE

ASSIGNMENT = (
    "In today's increasingly interconnected world, software plays a transformative role in shaping "
    "how we live, work, and communicate. Write a thoughtful essay that explores the multifaceted "
    "impact of one essential tool, highlighting both its remarkable benefits and its potential "
    "challenges. Be sure to incorporate compelling evidence, offer nuanced insights, and craft a "
    "cohesive narrative that resonates with a diverse audience."
)
HONEST = {
    name: "\n\n".join(HUMAN_PARAGRAPHS[2 * number : 2 * number + 2])
    for number, name in enumerate(["ann", "bo", "cy", "di"])
}
ESSAYS = {**HONEST, "eve": f"{HUMAN}\n\n{MACHINE}"}


def write_class(folder, assignment=ASSIGNMENT):
    folder.mkdir(exist_ok=True)
    for name, essay in ESSAYS.items():
        write_docx(folder / f"{name}.docx", [assignment, *essay.split("\n\n")])
    return folder


def zip_class(tmp_path):
    """As a Mac packs it, with a file that cannot be read."""
    essays = {
        path.name: path.read_bytes() for path in sorted(write_class(tmp_path / "c").iterdir())
    }
    others = {"__MACOSX/._ann.docx": b"\0", "<b>fay.doc": b"\xd0\xcf\x11\xe0"}
    return write_zip(tmp_path / "class.zip", essays | others)


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
