"""Reads the text of a file as people save it."""

import codecs
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from seamline import limits
from seamline.errors import SeamlineError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_WORD_RUN = re.compile(rb"<w:t(?: [^<>]*)?>([^<]*)")


@dataclass(frozen=True)
class Contents:
    text: str
    extracted: bool = False
    """Whether offsets into `text` are of no use on the file itself."""
    notes: tuple[str, ...] = ()


def read(path: Path) -> Contents:
    try:
        with path.open("rb") as file:
            return read_stream(file, path.suffix)
    except OSError as error:
        raise _bad(f"It cannot be read: {error.strerror}.") from error


def read_stream(stream: BinaryIO, suffix: str = ".txt") -> Contents:
    data = stream.read(limits.MAX_FILE_BYTES + 1)
    _require_size(len(data), limits.MAX_FILE_BYTES, "It is")
    reader = _pdf if data.startswith(b"%PDF-") else _READERS.get(suffix.lower(), _plain)
    try:
        contents = reader(data)
    except SeamlineError:
        raise
    except Exception as error:
        # A damaged file can fail anywhere inside a parser, with any kind of exception.
        cause = str(error)[:200] or type(error).__name__
        raise _bad(f"It is broken, or is not a {suffix} file ({cause}).") from error
    limits.require_within_limit(len(contents.text))
    return contents


def decode(data: bytes, legacy: str = "cp1252") -> str:
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    # Without a mark, UTF-16 shows by the zero in nearly every other byte of English text.
    halves = {"utf-16-be": data[:1000:2], "utf-16-le": data[1:1000:2]}
    wide = [name for name, half in halves.items() if half.count(0) * 2 > len(half)]
    for encoding in [marked] if marked else wide or ["utf-8", legacy]:
        try:
            text = data.decode(encoding, "surrogatepass")
        except (UnicodeDecodeError, LookupError):
            continue
        if "\0" not in text:
            return text
    raise _bad("It is not text in UTF-8, UTF-16 or Windows-1252, or it holds NUL characters.")


def _bad(message: str) -> SeamlineError:
    return SeamlineError("bad_file", message)


def _require_size(size: int, limit: int, subject: str) -> None:
    if size > limit:
        raise SeamlineError("too_long", f"{subject} over the limit of {limit // 10**6} MB.")


def _plain(data: bytes) -> Contents:
    if data.startswith((b"{\\rtf", b"PK\x03\x04", _OLD_OFFICE)):
        raise _bad("Its format is not one that Seamline reads. Save it as .docx, .pdf or .txt.")
    return Contents(decode(data))


def _html(data: bytes) -> Contents:
    from seamline.text import html

    _require_size(len(data), limits.MAX_MARKUP_BYTES, "Its markup is")
    return Contents(html.to_text(decode(data, html.declared_encoding(data))), extracted=True)


def _require_docx_within_limits(data: bytes) -> None:
    """Converting is slow, so what is plainly too large is refused first."""
    # zipfile never gives more of a member than its stated size, so these bounds hold.
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
        _require_size(sum(sizes.values()), limits.MAX_UNPACKED_BYTES, "Unpacked, it is")
        parts = [name for name in sizes if "/media/" not in name and "xml" in name]
        markup = sum(sizes[name] for name in parts)
        _require_size(markup, limits.MAX_MARKUP_BYTES, "Unpacked, its markup is")
        runs = (run for name in parts for run in _WORD_RUN.findall(archive.read(name)))
        # Word stores the text of a text box twice.
        limits.require_within_limit(sum(len(run.decode(errors="ignore")) for run in runs) // 2)


def _docx(data: bytes) -> Contents:
    import mammoth

    from seamline.text import html

    if data.startswith(_OLD_OFFICE):
        raise _bad("It is encrypted with a password, or is an old .doc file. Save a plain .docx.")
    _require_docx_within_limits(data)
    styles = {"Quote": "blockquote", "Intense Quote": "blockquote", "Block Text": "blockquote"}
    styles |= {"Quotations": "blockquote", "Source Code": "pre > code"}
    converted = mammoth.convert_to_html(
        io.BytesIO(data),
        style_map="\n".join(
            f"p[style-name='{name}'] => {tag}:fresh" for name, tag in styles.items()
        ),
        convert_image=lambda _: [],
        include_embedded_style_map=False,
    )
    return Contents(html.to_text(converted.value), extracted=True)


def _pdf(data: bytes) -> Contents:
    import logging

    import pypdf

    # pypdf logs each flaw that it works around. Those that it cannot, it raises.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    reader = pypdf.PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise _bad("It is encrypted with a password. Save a copy without one.")
    pages, blank, unpacked = [], [], 0
    for number, page in enumerate(reader.pages, 1):
        size = 0
        for drawing in _drawings(page):
            size += len(drawing.get_data())
            _require_size(size, limits.MAX_MARKUP_BYTES, f"Unpacked, page {number} is")
        _require_size(unpacked := unpacked + size, limits.MAX_UNPACKED_BYTES, "Unpacked, it is")
        lines = page.extract_text().strip().splitlines()
        # A page number would otherwise land in the middle of the sentence that runs over the page.
        kept = [s for i, s in enumerate(lines) if 0 < i < len(lines) - 1 or not s.strip().isdigit()]
        if kept:
            pages.append("\n".join(kept))
        else:
            blank.append(str(number))
        limits.require_within_limit(sum(map(len, pages)))
    if not pages:
        raise _bad("It has no text, so it is probably scanned. Run text recognition (OCR) on it.")
    note = f"Pages with no text, perhaps scanned, were not checked: {', '.join(blank)}."
    return Contents("\n".join(pages), extracted=True, notes=(note,) if blank else ())


def _drawings(page: Any) -> Iterator[Any]:
    """The streams that finding a page's text will parse: its own, and those of the forms on it."""
    if (contents := page.get_contents()) is not None:
        yield contents
    holders, seen = [page], set()
    while holders:
        found = holders.pop()
        for key in ("/Resources", "/XObject"):
            found = found[key] if isinstance(found, dict) and key in found else {}
        for form in [found[name] for name in found] if isinstance(found, dict) else []:
            if isinstance(form, dict) and form.get("/Subtype") == "/Form" and id(form) not in seen:
                seen.add(id(form))
                holders.append(form)
                yield form


_READERS: dict[str, Callable[[bytes], Contents]] = {
    **dict.fromkeys((".txt", ".md", ".markdown"), _plain),
    **dict.fromkeys((".html", ".htm"), _html),
    ".docx": _docx,
    ".pdf": _pdf,
}
SUFFIXES = tuple(_READERS)
