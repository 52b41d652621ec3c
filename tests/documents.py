"""Writes documents as people's programs do, and reads them back."""

import zipfile

import docx
import pytest
from fpdf import FPDF

from seamline import SeamlineError
from seamline.readers import files
from seamline.text.document import prepare


def read(path):
    (contents,) = files.read(path)
    return contents


def blocks(contents):
    return [(block.role, contents.text[block.start : block.end]) for block in contents.blocks]


def prose(contents):
    return [passage.text for passage in prepare(contents).prose]


def refusal(path):
    with pytest.raises(SeamlineError) as raised:
        files.read(path)
    return raised.value.message


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def write_docx(path, paragraphs, quotation=None):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    if quotation:
        document.add_paragraph(quotation, style="Quote")
    document.save(path)
    return path


def write_pdf(path, pages, password=None):
    """A page of None is a drawing with no text, as a scan is."""
    pdf = FPDF()
    pdf.set_font("Times", size=12)
    if password:
        pdf.set_encryption(owner_password=password, user_password=password)
    for number, text in enumerate(pages, 1):
        pdf.add_page()
        if text is None:
            pdf.rect(10, 10, 100, 100, style="F")
        else:
            pdf.multi_cell(0, 6, f"{text}\n\n{number}", align="L")
    pdf.output(path)
    return path
