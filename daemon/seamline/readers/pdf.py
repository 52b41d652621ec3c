"""Reads a PDF by its geometry.

The stages, a module each: glyphs, and whether they can be seen; lines; what is in the margins;
columns; paragraphs; roles; hyphens.
"""

import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2

from seamline import limits
from seamline.errors import SeamlineError
from seamline.readers import (
    pdf_columns,
    pdf_glyphs,
    pdf_margins,
    pdf_objects,
    pdf_paragraphs,
    pdf_roles,
)
from seamline.readers.builder import Builder
from seamline.readers.contents import Contents
from seamline.readers.pdf_hyphens import Joiner
from seamline.readers.pdf_lines import Page, arrange, body_size
from seamline.readers.pdf_paragraphs import Paragraph
from seamline.readers.pdf_sizes import require_readable
from seamline.readers.pdf_visibility import find_hidden

# PDFium must not be entered by two threads at once, even for different documents.
_PDFIUM = threading.Lock()


def read(data: bytes) -> Contents:
    require_readable(data)
    with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
        pages = list(_pages(document))
    size = body_size(line for page in pages for line in page.lines)
    pdf_margins.clear(pages, size)
    blank = [str(page.number) for page in pages if not page.lines]
    if not any(page.lines or page.apart for page in pages):
        raise SeamlineError(
            "bad_file",
            "It has no text, so it is probably scanned. Run text recognition (OCR) on it.",
        )
    columns = [column for page in pages for column in pdf_columns.split(page.lines)]
    paragraphs = pdf_roles.assign(pdf_paragraphs.find(columns, size), size)
    paragraphs += [Paragraph([line], role=role) for page in pages for line, role in page.apart]
    joiner, builder = Joiner(line.text for page in pages for line in page.lines), Builder()
    for paragraph in sorted(paragraphs, key=lambda paragraph: paragraph.lines[0].page):
        text, turns = joiner.join(paragraph)
        builder.add(text, paragraph.role, paragraph.lines[0].page, turns)
    note = f"Pages with no text, perhaps scanned, were not checked: {', '.join(blank)}."
    return builder.contents([note] if blank else [])


def _pages(document: pypdfium2.PdfDocument) -> Iterator[Page]:
    characters = 0
    for index in range(len(document)):
        with closing(document[index]) as page:
            # The text's own direction says which way is up.
            page.set_rotation(0)
            with closing(page.get_textpage()) as text:
                # The count includes margins and line ends, which the limit does not.
                characters += text.count_chars()
                limits.require_within_file_limit(characters // 2)
                glyphs = pdf_glyphs.read(text)
            objects = pdf_objects.read(page)
            hidden = find_hidden(page, objects, glyphs)
            yield arrange(index + 1, page.get_bbox(), glyphs, hidden, objects.dots)
