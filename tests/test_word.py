from email.message import EmailMessage

import pytest

from documents import blocks, prose, read, refusal, write_docx, write_zip
from samples import HUMAN, MACHINE, MACHINE_SENTENCES, MIXED
from seamline import limits
from seamline.text.document import prepare

A, B, C, D = MACHINE_SENTENCES
SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)
WHITE = '<w:color w:val="FFFFFF"/>'
DARK = '<w:shd w:val="clear" w:fill="1F3864"/>'
INDENTED = '<w:ind w:left="720"/>'
HIDING = [
    "<w:vanish/>",
    WHITE,
    '<w:color w:val="FDFDFC"/>',
    '<w:sz w:val="2"/>',
    '<w:w w:val="1"/>',
    '<w:color w:val="000000"/><w:highlight w:val="black"/>',
    '<w:rStyle w:val="Derived"/>',
]


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, look=""):
    runs = content if content.startswith("<") else run(content)
    return f"<w:p><w:pPr>{look}</w:pPr>{runs}</w:p>"


def table(*cells, look=""):
    row = "".join(f"<w:tc><w:tcPr>{look}</w:tcPr>{cell}</w:tc>" for cell in cells)
    return f"<w:tbl><w:tr>{row}</w:tr></w:tbl>"


def style(key, name, inside=""):
    return f'<w:style w:styleId="{key}"><w:name w:val="{name}"/>{inside}</w:style>'


def box(content, fill=""):
    text = f"<w:txbxContent>{content}</w:txbxContent>"
    return paragraph(
        f"<w:r><mc:AlternateContent><mc:Choice><w:drawing><wps:wsp><wps:spPr>{fill}</wps:spPr>"
        f"<wps:txbx>{text}</wps:txbx></wps:wsp></w:drawing></mc:Choice><mc:Fallback><w:pict>"
        f"<v:shape><v:textbox>{text}</v:textbox></v:shape></w:pict></mc:Fallback>"
        "</mc:AlternateContent></w:r>"
    )


STYLES = (
    style("berschrift1", "heading 1")
    + style("Mine", "Mine", '<w:basedOn w:val="berschrift1"/>')
    + style("Zitat", "Quote")
    + style("Cited", "Cited", '<w:basedOn w:val="Zitat"/>')
    + style("Loop", "Loop", '<w:basedOn w:val="Loop"/>')
    + style("Ghost", "Ghost", "<w:rPr><w:vanish/></w:rPr>")
    + style("Derived", "Derived", '<w:basedOn w:val="Ghost"/>')
)


@pytest.fixture
def write(tmp_path):
    def write(*body, notes="", chunk=("chunk.txt", "")):
        targets = {"styles": "styles.xml", "footnotes": "/word/notes.xml", "aFChunk": chunk[0]}
        relations = "".join(
            f'<Relationship Id="{kind}" Type="relationships/{kind}" Target="{target}"/>'
            for kind, target in targets.items()
        )
        document = f"<w:document {SPACES}><w:body>{''.join(body)}</w:body></w:document>"
        members = {
            "word/document.xml": document,
            "word/_rels/document.xml.rels": f"<Relationships>{relations}</Relationships>",
            "word/styles.xml": f"<w:styles {SPACES}>{STYLES}</w:styles>",
            "word/notes.xml": f"<w:footnotes {SPACES}>{notes}</w:footnotes>",
            f"word/{chunk[0]}": chunk[1],
        }
        return write_zip(tmp_path / "essay.docx", members)

    return write


def roles(path):
    return [role for role, _ in blocks(read(path))]


def test_word_documents_keep_their_quotations_apart(tmp_path):
    contents = read(write_docx(tmp_path / "a.docx", [HUMAN, MACHINE], "Not mine."))
    assert prose(contents) == prose(MIXED)
    assert prepare(contents).passages[-1].skipped == "quotation"


def test_a_text_box_is_read_once_and_in_its_place(write):
    path = write(paragraph(A), box(paragraph(B) + paragraph(C)), paragraph(D))
    assert blocks(read(path)) == [("prose", text) for text in (A, B, C, D)]


@pytest.mark.parametrize("kind", ["html", "xhtml", "mht", "rtf", "txt", "docx"])
def test_an_embedded_chunk_is_read_in_its_place(write, tmp_path, kind):
    page = f"<html><head><title>No</title></head><body><p>{B}</p><div>Café {C}</div></body></html>"
    message = EmailMessage()
    message.set_content(page, subtype="html", cte="quoted-printable")
    data = {
        "mht": message.as_bytes(),
        "rtf": f"{{\\rtf1 {B}\\par Caf\\'e9 {C}}}",
        "txt": f"{B}\r\nCafé {C}".encode("utf-16"),
        "docx": write_docx(tmp_path / "inner.docx", [B, f"Café {C}"]).read_bytes(),
    }.get(kind, page)
    path = write(paragraph(A), '<w:altChunk r:id="aFChunk"/>', chunk=(f"chunk.{kind}", data))
    assert blocks(read(path)) == [("prose", A), ("prose", B), ("prose", f"Café {C}")]


def test_an_html_chunk_keeps_its_roles(write):
    page = f"<h1>Hi</h1><p>{A}<span style='color: #fff'>No more</span><blockquote>{B}</blockquote>"
    path = write('<w:altChunk r:id="aFChunk"/>', chunk=("chunk.html", page))
    assert roles(path) == ["heading", "prose", "hidden", "quotation"]


def test_a_chunk_that_is_missing_or_named_without_end_is_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PACKAGE_MARKUP_BYTES", 1_000_000)
    assert "missing" in refusal(write('<w:altChunk r:id="gone"/>'))
    chunk = "chunk.txt", " " * 1000
    assert "Unpacked" in refusal(write('<w:altChunk r:id="aFChunk"/>' * 300, chunk=chunk))


def test_content_controls_are_read_and_their_prompts_are_labels(write):
    control = "<w:sdt><w:sdtPr>{}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>".format
    path = write(
        control("", paragraph(A)),
        paragraph(control("", run(B))),
        control("<w:showingPlcHdr/>", paragraph("Click or tap here to enter text.")),
    )
    assert roles(path) == ["prose", "prose", "heading"]


def test_tracked_changes_are_read_as_accepted(write):
    path = write(
        paragraph(
            run("It was ") + "<w:del><w:r><w:delText>bad</w:delText></w:r></w:del>",
            "<w:rPr><w:del/></w:rPr>",
        ),
        paragraph(f"<w:ins>{run('good.')}</w:ins><w:moveFrom>{run(A)}</w:moveFrom>"),
        f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph(B)}</w:tc></w:tr></w:tbl>",
        paragraph(f"<w:moveTo>{run(A)}</w:moveTo>"),
    )
    assert read(path).text == f"It was good.\n\n{A}"


def test_a_field_gives_its_result_and_not_its_code(write):
    step = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    field = step("begin") + run("REF x") + step("separate") + run("one") + step("end")
    assert read(write(paragraph(run("See ") + field + run(".")))).text == "See one."


def test_footnotes_follow_the_text_and_their_marks_are_dropped(write):
    marks = '<w:r><w:footnoteReference w:id="1"/><w:footnoteReference w:id="2"/></w:r>'
    source = "Ann Lee, The Long Road (Boston: Harrow, 2004), 12."
    notes = "".join(
        f'<w:footnote w:id="{i}">{paragraph(text)}</w:footnote>'
        for i, text in enumerate([D, C, source])
    )
    raised = run("12", '<w:vertAlign w:val="superscript"/>')
    path = write(paragraph(run(A) + marks), paragraph(run(B) + raised), notes=notes)
    assert blocks(read(path)) == [("prose", A), ("prose", B), ("prose", C), ("references", source)]


def test_sentences_in_cells_are_prose_and_data_is_a_table(write):
    cells = ["Answer 1", A, "12.5 kg", "Mean age at first visit", "I think it is wrong."]
    path = write(table(*map(paragraph, cells)))
    assert roles(path) == ["table", "prose", "table", "table", "prose"]


@pytest.mark.parametrize(
    ("key", "text", "role"),
    [
        ("berschrift1", A, "heading"),
        ("Mine", A, "heading"),
        ("Caption", A, "heading"),
        ("Cited", A, "quotation"),
        ("Loop", A, "prose"),
        ("Mine", MACHINE, "prose"),
    ],
    ids=["translated", "inherited", "undefined", "quotation", "circular", "too long"],
)
def test_a_style_gives_its_role(write, key, text, role):
    assert roles(write(paragraph(text, f'<w:pStyle w:val="{key}"/>'))) == [role]


@pytest.mark.parametrize(
    ("before", "text", "look", "role"),
    [
        ("She wrote:", A, INDENTED, "quotation"),
        ("She wrote:", f"\u201c{MACHINE * 3}\u201d", INDENTED, "quotation"),
        ("She wrote:", A, '<w:ind w:firstLine="720"/>', "prose"),
        ("She wrote:", A, '<w:ind w:left="720" w:hanging="720"/>', "prose"),
        ("They are:", A, INDENTED + '<w:numPr><w:numId w:val="1"/></w:numPr>', "prose"),
        ("They are:", f"\u2022 {A}", INDENTED, "prose"),
        ("Why does it matter?", A, INDENTED, "prose"),
    ],
    ids=["block", "long", "first line", "hanging", "list", "typed list", "answer"],
)
def test_only_a_block_set_in_from_the_text_is_a_quotation(write, before, text, look, role):
    assert roles(write(paragraph(HUMAN), paragraph(before), paragraph(text, look)))[-1] == role


def test_a_wholly_indented_essay_is_prose_and_may_still_quote(write):
    essay = [paragraph(text, INDENTED) for text in (A, B, C)]
    path = write(paragraph("Write about data."), *essay, paragraph(D, '<w:ind w:left="1440"/>'))
    assert roles(path) == ["prose"] * 4 + ["quotation"]


@pytest.mark.parametrize("look", HIDING)
def test_hidden_words_leave_the_visible_sentence_whole(write, look):
    cut = A.index("pivotal")
    contents = read(write(paragraph(run(A[:cut]) + run("my own words ", look) + run(A[cut:]))))
    assert blocks(contents) == [("prose", A), ("hidden", "my own words")]
    assert prepare(contents).tampering.hidden_words == 3


@pytest.mark.parametrize("look", HIDING[:4])
@pytest.mark.parametrize("place", ["for spaces", "for some spaces", "in words", "by spaces"])
def test_hidden_letters_leave_the_visible_text_whole(write, look, place):
    marked = {
        "for spaces": MACHINE.replace(" ", "|"),
        "for some spaces": MACHINE.replace(" a", "|a"),
        "in words": " ".join(f"{w[:2]}|{w[2:]}" for w in MACHINE.split()),
        "by spaces": MACHINE.replace(" ", "| "),
    }[place]
    path = write(paragraph(run("x", look).join(map(run, marked.split("|")))))
    assert blocks(read(path))[0] == ("prose", MACHINE)
    assert roles(path) == ["prose", "hidden"]


@pytest.mark.parametrize(
    "body",
    [
        paragraph(run(A, WHITE + DARK)),
        paragraph(run(A, WHITE + '<w:highlight w:val="blue"/>')),
        paragraph(run(A, WHITE), DARK),
        table(paragraph(run(A, WHITE)), look=DARK),
        box(paragraph(run(A, WHITE)), '<a:solidFill><a:schemeClr val="accent1"/></a:solidFill>'),
        paragraph(run(A, '<w:rStyle w:val="Ghost"/><w:vanish w:val="0"/>')),
        paragraph(run(A, '<w:color w:val="BFBFBF"/><w:sz w:val="14"/>') + run(" ", WHITE)),
    ],
    ids=["run", "highlight", "paragraph", "cell", "box", "shown again", "small and grey"],
)
def test_text_that_can_be_seen_is_not_hidden(write, body):
    assert blocks(read(write(body))) == [("prose", A)]


def test_too_much_text_is_refused_and_not_cut(write):
    assert "2,000,000 characters" in refusal(write(paragraph(MACHINE * 10) * 400))
