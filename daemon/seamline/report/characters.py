"""Keeps users' text from acting on the terminal, page or spreadsheet that shows it."""

import re

# These can move the cursor, recolour the screen or reverse a line.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA_SIGNS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def harmless(text: str) -> str:
    return _CONTROL.sub("", text)


def one_line(text: str) -> str:
    """A line break in a file's name could pass for another file's row."""
    return harmless(" ".join(text.split()))


def inert(cell: str) -> str:
    """A spreadsheet runs a cell that opens with one of these signs as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_SIGNS) or cell[:1].isspace() else cell
