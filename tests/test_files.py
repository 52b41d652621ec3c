import textwrap
import zipfile

import pytest

from documents import prose, read, refusal, write_docx, write_zip
from samples import HUMAN, MACHINE, MIXED
from seamline import limits
from seamline.readers import files
from seamline.readers.decoding import decode

TYPESET = MIXED.replace("'", "\u2019") + " The café\u2014at last\u2014paid £5."
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_and_line_ending_gives_the_same_prose(tmp_path, encoding, newline):
    path = tmp_path / "essay.txt"
    path.write_bytes(newline.join(textwrap.wrap(TYPESET, 72)).encode(encoding))
    assert prose(read(path)) == prose(TYPESET)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_short_texts_and_lone_accents_are_decoded_exactly(encoding):
    texts = ["", "A café.", "It\u2019s so", "It is £5", "¿Qué? ¡Sí!", "ve! £In to", "!@#$%^&*()"]
    for text in [*texts, "# coding: cp1251\ncafé", MIXED * 180 + " café"]:
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ENCODINGS[:-1])
def test_a_disguised_text_is_decoded_exactly(encoding):
    for old, new in [("o", "\u03bf"), (" ", "\u2800"), ("e", "e\u200b"), (".", "\U0001f600")]:
        text = MIXED.replace(old, new)
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.docx", b"PK\x03\x04 cut short", "broken"),
        ("a.docx", OLD_OFFICE, "encrypted"),
        ("a.odt", b"Just text.", "broken"),
        ("a.rtf", b"Just text.", "broken"),
        ("a.rtf", b"{\\rtf1 The end is mis", "cut short"),
        ("a.doc", OLD_OFFICE, "save it as .docx"),
        ("a.pages", b"PK\x03\x04", "Export To"),
        ("a.xls", OLD_OFFICE, "Save it as"),
        ("a.txt", b"PK\x03\x04 cut short", "Save it as"),
        ("a.txt", bytes(range(256)), "not text"),
        ("a.txt", b"\xef\xbb\xbfcaf\xe9 au lait", "not text"),
        ("a.txt", HUMAN.encode() + b"\0", "NUL"),
        ("a.txt", b"a" * (limits.MAX_FILE_CHARACTERS + 1), "2,000,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    assert cause in refusal(tmp_path / name)


@pytest.mark.parametrize("name", ["a.docx", "a.txt", "a.pdf", "a.rtf", "a"])
def test_a_misnamed_doc_or_pages_file_says_what_to_save_it_as(tmp_path, name):
    path = tmp_path / name
    path.write_bytes(OLD_OFFICE + bytes(500) + "WordDocument".encode("utf-16-le"))
    assert "old Word .doc file" in refusal(path)
    assert "Pages" in refusal(write_zip(path, {"Index/Document.iwa": "", "preview.jpg": ""}))


def test_doc_and_pages_files_in_a_folder_are_not_passed_over(tmp_path):
    assert {".doc", ".pages"} <= set(files.SUFFIXES)
    (tmp_path / "bundle.pages").mkdir()
    assert "Export To" in refusal(tmp_path / "bundle.pages")


@pytest.mark.parametrize("name", ["a.doc", "a.txt", "a.odt", "a.DOCX"])
def test_a_misnamed_file_is_read_as_what_it_is(tmp_path, name):
    path = write_docx(tmp_path / name, [HUMAN, MACHINE])
    assert prose(read(path)) == prose(MIXED)
    path.write_text(f"{{\\rtf1 {MACHINE}}}")
    assert read(path).text == MACHINE


def test_files_over_the_limit_are_refused_packed_or_unpacked(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    assert "50 MB" in refusal(tmp_path / "huge.txt")
    with zipfile.ZipFile(tmp_path / "small.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * (limits.MAX_PACKAGE_MARKUP_BYTES + 1))
    assert "Unpacked" in refusal(tmp_path / "small.docx")
