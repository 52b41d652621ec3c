"""Saves the same paragraphs in each format, for the reading benchmark."""

import io
import itertools
import re
import textwrap
import zipfile
from collections.abc import Callable, Sequence

import pypdf
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

_PARAGRAPH_WORDS = 100
_LINE_CHARACTERS, _PAGE_LINES = 90, 46
_OFFICE = "http://schemas.openxmlformats.org"
_OPEN_DOCUMENT = "urn:oasis:names:tc:opendocument:xmlns"


def paragraphs(texts: Sequence[str], characters: int) -> list[str]:
    """About so many characters, in words that no format has to escape."""
    words = itertools.cycle(re.findall(r"[A-Za-z]{1,20}[.,]?", " ".join(texts)) or ["word"])
    found: list[str] = []
    while characters > 0:
        body = " ".join(itertools.islice(words, _PARAGRAPH_WORDS)).rstrip(".,")
        # Numbered, since a reader may drop a paragraph that is repeated.
        found.append(f"In part {len(found) + 1}, {body}.")
        characters -= len(found[-1]) + 2
    return found


def _each(template: str, paragraphs: Sequence[str]) -> str:
    return "".join(map(template.format, paragraphs))


def _zipped(members: dict[str, str]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


def _txt(paragraphs: Sequence[str]) -> bytes:
    return "\n\n".join(paragraphs).encode()


def _html(paragraphs: Sequence[str]) -> bytes:
    menu = '<nav><a href="/">Home</a></nav>'
    return f"<!doctype html>{menu}<article>{_each('<p>{}</p>', paragraphs)}</article>".encode()


def _docx(paragraphs: Sequence[str]) -> bytes:
    body = _each("<w:p><w:r><w:t>{}</w:t></w:r></w:p>", paragraphs)
    return _zipped(
        {
            "_rels/.rels": f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
            f'<Relationship Id="a" Type="{_OFFICE}/officeDocument/2006/relationships/'
            'officeDocument" Target="word/document.xml"/></Relationships>',
            "word/document.xml": f'<w:document xmlns:w="{_OFFICE}/wordprocessingml/2006/main">'
            f"<w:body>{body}</w:body></w:document>",
        }
    )


def _odt(paragraphs: Sequence[str]) -> bytes:
    return _zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f'<office:document-content xmlns:office="{_OPEN_DOCUMENT}:office:1.0" '
            f'xmlns:text="{_OPEN_DOCUMENT}:text:1.0"><office:body><office:text>'
            f"{_each('<text:p>{}</text:p>', paragraphs)}"
            "</office:text></office:body></office:document-content>",
        }
    )


def _rtf(paragraphs: Sequence[str]) -> bytes:
    return ("{\\rtf1\\ansi " + _each("\\pard {}\\par\n", paragraphs) + "}").encode()


def _tex(paragraphs: Sequence[str]) -> bytes:
    return b"\\documentclass{article}\n\\begin{document}\n%s\n\\end{document}" % _txt(paragraphs)


def _dictionary(**names: str) -> DictionaryObject:
    return DictionaryObject({NameObject(f"/{k}"): NameObject(f"/{v}") for k, v in names.items()})


def _pdf(paragraphs: Sequence[str]) -> bytes:
    lines = [line for text in paragraphs for line in [*textwrap.wrap(text, _LINE_CHARACTERS), ""]]
    font = _dictionary(Type="Font", Subtype="Type1", BaseFont="Times-Roman")
    fonts = DictionaryObject({NameObject("/Font"): DictionaryObject({NameObject("/F"): font})})
    writer = pypdf.PdfWriter()
    for number, start in enumerate(range(0, len(lines), _PAGE_LINES), 1):
        body = _each("({}) Tj T*\n", lines[start : start + _PAGE_LINES])
        footer = f"1 0 0 1 300 36 Tm ({number}) Tj"
        stream = DecodedStreamObject()
        stream.set_data(f"BT /F 11 Tf 14 TL 72 710 Td {body}{footer} ET".encode())
        page = writer.add_blank_page(612, 792)
        page[NameObject("/Resources")] = fonts
        page.replace_contents(stream.flate_encode())
    writer.write(file := io.BytesIO())
    return file.getvalue()


WRITERS: dict[str, Callable[[Sequence[str]], bytes]] = {
    ".txt": _txt,
    ".html": _html,
    ".docx": _docx,
    ".odt": _odt,
    ".rtf": _rtf,
    ".tex": _tex,
    ".pdf": _pdf,
}
