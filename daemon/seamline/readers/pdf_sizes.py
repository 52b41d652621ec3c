"""Refuses a PDF that is locked, or that unpacks to too much.

PDFium unpacks whatever it is given and cannot be asked how much that is, so pypdf measures first.
"""

import io
import logging
import re
from collections import Counter
from typing import Any

import pypdf

from seamline import limits
from seamline.errors import SeamlineError

MAX_PAGES = 1_000

_DRAWN = re.compile(rb"(/[^\s/<>\[\]()%]{1,127})\s+Do\b")
# Starting to draw a form costs about as much as this many bytes of other drawing.
_BYTES_A_FORM = 100


def require_readable(data: bytes) -> None:
    # pypdf logs each flaw that it works around. Those that it cannot, it raises.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    reader = pypdf.PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise SeamlineError("bad_file", "It is encrypted with a password. Save a copy without one.")
    if len(reader.pages) > MAX_PAGES:
        message = f"It is over the limit of {MAX_PAGES:,} pages. Check it in parts."
        raise SeamlineError("too_long", message)
    unpacked = 0
    for number, page in enumerate(reader.pages, 1):
        if (contents := page.get_contents()) is not None:
            unpacked += _size(contents.get_data(), _forms(page), {}, number)
            limits.require_size(unpacked, limits.MAX_UNPACKED_BYTES, "Unpacked, it is")


def _forms(holder: Any) -> dict[str, Any]:
    for key in ("/Resources", "/XObject"):
        holder = holder[key] if isinstance(holder, dict) and key in holder else {}
    named = {name: holder[name] for name in holder} if isinstance(holder, dict) else {}
    return {n: f for n, f in named.items() if isinstance(f, dict) and f.get("/Subtype") == "/Form"}


def _size(drawing: bytes, forms: dict[str, Any], known: dict[int, int], page: int) -> int:
    """A form counts each time that it is drawn, since forms within forms multiply."""
    size, subject = len(drawing), f"Unpacked, page {page} is"
    limits.require_size(size, limits.MAX_MARKUP_BYTES, subject)
    for name, times in Counter(_DRAWN.findall(drawing)).items():
        if (form := forms.get(pypdf.generic.NameObject.unnumber(name).decode("latin-1"))) is None:
            continue
        if id(form) not in known:
            known[id(form)] = 0
            known[id(form)] = _size(form.get_data(), _forms(form) or forms, known, page)
        size += times * (known[id(form)] + _BYTES_A_FORM)
        limits.require_size(size, limits.MAX_MARKUP_BYTES, subject)
    return size
