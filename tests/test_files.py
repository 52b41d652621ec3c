import textwrap
import zipfile

import pypdf
import pytest
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from documents import write_docx, write_pdf
from samples import HUMAN, MACHINE, MIXED
from seamline import SeamlineError, limits
from seamline.text import files
from seamline.text.document import prepare

TYPESET = MIXED.replace("'", "\u2019") + " The café\u2014at last\u2014paid £5."


def prose(text):
    return [passage.text for passage in prepare(text).prose]


def refusal(path):
    with pytest.raises(SeamlineError) as raised:
        files.read(path)
    return raised.value.message


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_every_encoding_and_line_ending_gives_the_same_prose(tmp_path, encoding, newline):
    path = tmp_path / "essay.txt"
    path.write_bytes(newline.join(textwrap.wrap(TYPESET, 72)).encode(encoding))
    assert prose(files.read(path).text) == prose(TYPESET)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_html_gives_what_the_page_shows(tmp_path, encoding):
    path = tmp_path / "page.HTML"
    body = TYPESET.replace(
        "pivotal", "<b>pivo</b>tal<sup><a>4</a></sup><i hidden>no</i><!-- no -->"
    )
    path.write_bytes(
        f"<title>No</title><script>no()</script><nav>No</nav><p>\n\n{body}</p>"
        "<blockquote><p>One.</p><p>Two.</p></blockquote><pre><code>Three.</code></pre>"
        "<table><tr><td>Four.<td>Five.</table>".encode(encoding)
    )
    text = files.read(path).text
    assert prose(text) == prose(TYPESET)
    assert [p.skipped for p in prepare(text).passages if p.skipped] == [
        "quotation",
        "code",
        "table",
    ]


def test_html_that_the_parser_gives_up_on_is_refused_and_not_cut(tmp_path):
    path = tmp_path / "deep.html"
    path.write_text(f"<p>{HUMAN}</p>{'<div>' * 5000}{MACHINE}")
    assert "broken" in refusal(path)


def test_word_documents_keep_their_quotations_apart(tmp_path):
    text = files.read(write_docx(tmp_path / "a.docx", [HUMAN, MACHINE], "Not mine.")).text
    assert prose(text) == prose(MIXED)
    assert prepare(text).passages[-1].skipped == "quotation"


def test_a_sentence_runs_on_over_a_pdfs_page_break(tmp_path):
    cut = MIXED.index("pivotal")
    assert prose(
        files.read(write_pdf(tmp_path / "a.pdf", [MIXED[:cut], MIXED[cut:]])).text
    ) == prose(MIXED)


def test_scanned_pages_among_others_are_named(tmp_path):
    (note,) = files.read(write_pdf(tmp_path / "a.pdf", [HUMAN, None, MACHINE])).notes
    assert note.endswith("not checked: 2.")


def test_a_scanned_or_encrypted_pdf_says_so(tmp_path):
    assert "scanned" in refusal(write_pdf(tmp_path / "scan.pdf", [None]))
    assert "encrypted" in refusal(write_pdf(tmp_path / "locked.pdf", [HUMAN], password="x"))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"%PDF-1.7\n1 0 obj", "broken"),
        ("a.docx", b"PK\x03\x04 cut short", "broken"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted"),
        ("a.rtf", b"{\\rtf1 hello}", "Save it as"),
        ("a.txt", bytes(range(256)), "not text"),
        ("a.txt", b"a" * (limits.MAX_CHARACTERS + 1), "200,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    assert cause in refusal(tmp_path / name)


def test_files_over_the_limit_are_refused_packed_or_unpacked(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    assert "50 MB" in refusal(tmp_path / "huge.txt")
    with zipfile.ZipFile(tmp_path / "small.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * (limits.MAX_MARKUP_BYTES + 1))
    assert "Unpacked" in refusal(tmp_path / "small.docx")


@pytest.mark.parametrize("place", ["page", "form"])
def test_a_small_pdf_that_unpacks_past_the_limit_is_refused(tmp_path, place):
    writer, stream = pypdf.PdfWriter(), DecodedStreamObject()
    page = writer.add_blank_page(100, 100)
    stream.set_data(b"q Q " * (limits.MAX_MARKUP_BYTES // 3))
    stream[NameObject("/Subtype")] = NameObject("/Form")
    packed = writer._add_object(stream.flate_encode())
    if place == "page":
        page[NameObject("/Contents")] = packed
    else:
        page["/Resources"][NameObject("/XObject")] = DictionaryObject({NameObject("/A"): packed})
    writer.write(tmp_path / "small.pdf")
    assert "Unpacked, page 1 is over" in refusal(tmp_path / "small.pdf")
