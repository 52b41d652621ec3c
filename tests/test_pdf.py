import html
import io
import textwrap

import pypdf
import pytest
from fpdf import FPDF
from PIL import Image
from pypdf.generic import ArrayObject, DecodedStreamObject, DictionaryObject, NameObject
from pypdf.generic import NumberObject as Number

from samples import HUMAN, HUMAN_PARAGRAPHS, MACHINE, MACHINE_SENTENCES
from seamline import SeamlineError, limits
from seamline.readers import files, pdf_sizes
from seamline.text.document import prepare

ESSAY = [*HUMAN_PARAGRAPHS[:3], MACHINE]
QUOTED = " ".join(MACHINE_SENTENCES[:2])


def new(size=11, font="Times"):
    pdf = FPDF(unit="pt", format="letter")
    pdf.set_margin(72)
    pdf.set_font(font, size=size)
    pdf.add_page()
    return pdf


def write(pdf, text, x=72, y=100, width=85, step=14):
    """Gives the place of the next line."""
    for line in textwrap.wrap(text, width, break_on_hyphens=False):
        pdf.text(x, y, line)
        y += step
    return y


def read(pdf):
    data = pdf if isinstance(pdf, bytes) else bytes(pdf.output())
    (contents,) = files.read_stream(io.BytesIO(data), ".pdf")
    return contents


def blocks(pdf):
    contents = read(pdf)
    return [(block.role, contents.text[block.start : block.end]) for block in contents.blocks]


def prose(*paragraphs):
    return [("prose", paragraph) for paragraph in paragraphs]


def refusal(pdf):
    with pytest.raises(SeamlineError) as raised:
        read(pdf)
    return raised.value.message


def saved(writer):
    writer.write(file := io.BytesIO())
    return file.getvalue()


def set_with_gaps(lines):
    """Each line is a list of strings and of the gaps between them, in thousandths of an em."""
    pdf = new()
    pdf.text(0, 0, " ")
    for number, line in enumerate(lines):
        parts = " ".join(f"({p})" if isinstance(p, str) else str(-p) for p in line)
        pdf._out(f"BT 72 {700 - 14 * number} Td [{parts}] TJ ET")
    return pdf


def add_scan(pdf):
    pdf.image(Image.new("L", (85, 110), 235), 0, 0, 612, 792)


@pytest.mark.parametrize("align", ["L", "J"])
@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize(("indent", "spacing", "after"), [(0, 1.2, 9), (24, 2, 0)])
def test_paragraphs_come_out_whole_and_in_order(align, columns, indent, spacing, after):
    pdf = new(12)
    pdf.set_y(480)
    with pdf.text_columns(ncols=columns, gutter=18, text_align=align, line_height=spacing) as flow:
        for text in ESSAY:
            with flow.paragraph(first_line_indent=indent, bottom_margin=after) as paragraph:
                paragraph.write(text)
    assert blocks(pdf) == prose(*ESSAY)


def test_columns_drawn_row_by_row_are_read_between_a_title_and_a_wide_paragraph():
    pdf = new(18)
    pdf.text(200, 80, "A title across both columns")
    pdf.set_font_size(11)
    lines = textwrap.wrap(HUMAN, 45, break_on_hyphens=False)
    half = (len(lines) + 1) // 2
    for row in range(half):
        for x, line in zip((72, 320), lines[row::half], strict=False):
            pdf.text(x, 120 + 14 * row, line)
    write(pdf, MACHINE, y=150 + 14 * half, width=100)
    assert blocks(pdf) == [("heading", "A title across both columns"), *prose(HUMAN, MACHINE)]


def test_a_sentence_runs_on_past_a_footnote_a_footer_and_a_header():
    pdf, cut = new(), MACHINE.index("streamline")
    for number, text in enumerate((MACHINE[:cut], MACHINE[cut:]), 1):
        pdf.text(480, 45, f"Okafor {number}")
        write(pdf, text)
        pdf.text(280, 750, f"Page {number} of 2")
        if number == 1:
            pdf.set_font_size(9)
            pdf.text(72, 700, "1 Ann Lee, Heaps (Leeds: Harrow Press, 2018), 44.")
            pdf.set_font_size(11)
            pdf.add_page()
    note = "Ann Lee, Heaps (Leeds: Harrow Press, 2018), 44."
    assert blocks(pdf) == [*prose(MACHINE), ("references", note)]
    assert read(pdf).blocks[0].page_turns == (cut,)
    assert [sentence.page for sentence in prepare(read(pdf)).prose] == [1, 1, 2, 2]


def test_a_short_last_page_and_repeated_pages_lose_nothing():
    pdf = new()
    for text in (HUMAN, HUMAN, None):
        y = write(pdf, MACHINE_SENTENCES[0], y=62)
        if text:
            write(pdf, text, y=y + 14)
            pdf.add_page()
    assert (
        read(pdf).text.split()
        == " ".join([MACHINE_SENTENCES[0], HUMAN] * 3).split()[: -len(HUMAN.split())]
    )


@pytest.mark.parametrize(("x", "every"), [(45, 1), (560, 1), (45, 5)])
def test_line_numbers_are_left_out(x, every):
    pdf = new()
    end = write(pdf, f"{HUMAN} {MACHINE}", width=70, step=22)
    for number, y in enumerate(range(100, end, 22), 1):
        if number % every == 0:
            pdf.text(x, y, str(number))
    assert " ".join(read(pdf).text.split()) == f"{HUMAN} {MACHINE}"


def test_a_gap_is_a_space_or_not_by_its_own_line():
    lines = [
        ["The riv", 130, "er rose all through the night, and", 0, " we wat", 160, "ched it"],
        ["from", 90, "the", 90, "top", 90, "of", 90, "the", 90, "old", 90, "mill", 90, "until"],
        [
            "the",
            280,
            "w",
            20,
            "ater",
            280,
            "reac",
            120,
            "hed",
            280,
            "our",
            280,
            "own",
            280,
            "door.",
        ],
    ]
    assert read(set_with_gaps(lines)).text == (
        "The river rose all through the night, and we watched it from the top of the old mill "
        "until the water reached our own door."
    )


def test_spread_letters_are_still_words():
    pdf = new()
    pdf.set_char_spacing(2.5)
    write(pdf, MACHINE, width=55)
    assert blocks(pdf) == prose(MACHINE)


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("rela-", "tionship", "relationship"),
        ("with-", "out", "without"),
        ("well-", "known", "well-known"),
        ("anti-", "Roman", "anti-Roman"),
        ("short-", "and long-term", "short- and long-term"),
        ("1914-", "1918", "1914-1918"),
    ],
)
def test_a_hyphen_at_a_lines_end_is_kept_only_if_it_is_the_words_own(end, start, joined):
    pdf = new()
    pdf.text(72, 100, f"They wrote for many pages about the {end}")
    pdf.text(72, 114, f"{start} matter.")
    assert blocks(pdf) == prose(f"They wrote for many pages about the {joined} matter.")


def test_headings_quotations_captions_tables_and_references_have_their_roles():
    pdf = new()
    pdf.set_font(style="B")
    pdf.text(72, 86, "Why heaps matter")
    pdf.set_font(style="")
    y = write(pdf, HUMAN)
    y = write(pdf, QUOTED, x=108, y=y + 8, width=70)
    y = write(pdf, "Figure 1. A heap, as it is kept in memory.", y=y + 30)
    for row in (["Size", "Time", "Memory"], ["10", "2 ms", "1 MB"]):
        y += 14
        for column, cell in enumerate(row):
            pdf.text(72 + 100 * column, y, cell)
    y = write(pdf, "References", x=280, y=y + 30)
    y = write(pdf, "Lee, A. (2018). Heaps and the sorting of very long lists on tape.", y=y + 8)
    write(pdf, MACHINE, y=y + 14)
    assert blocks(pdf) == [
        ("heading", "Why heaps matter"),
        ("prose", HUMAN),
        ("quotation", QUOTED),
        ("heading", "Figure 1. A heap, as it is kept in memory."),
        ("table", "Size Time Memory\n10 2 ms 1 MB"),
        ("references", "References"),
        ("references", "Lee, A. (2018). Heaps and the sorting of very long lists on tape."),
        ("prose", MACHINE),
    ]


def test_a_note_mark_is_no_part_of_its_sentence():
    pdf = new()
    pdf.write_html("<p>It rained for a week.<sup>12</sup> Then the river rose.</p>")
    assert blocks(pdf) == prose("It rained for a week. Then the river rose.")


@pytest.mark.parametrize(
    "way", ["white", "nearly white", "tiny", "invisible", "clear", "off", "covered", "black"]
)
def test_text_that_cannot_be_seen_is_hidden(way):
    pdf = new()
    write(pdf, HUMAN)
    if way == "black":
        pdf.rect(60, 380, 500, 150, style="F")
    pdf.set_text_color({"white": 255, "nearly white": 248}.get(way, 0))
    pdf.set_font_size(2 if way == "tiny" else 11)
    pdf.text_mode = "INVISIBLE" if way == "invisible" else "FILL"
    with pdf.local_context(fill_opacity=0 if way == "clear" else 1):
        write(pdf, MACHINE, x=700 if way == "off" else 72, y=400)
    if way == "covered":
        pdf.set_fill_color(255)
        pdf.rect(60, 380, 500, 150, style="F")
    assert blocks(pdf) == [("prose", HUMAN), ("hidden", MACHINE)]


def test_white_letters_between_words_leave_the_sentence_whole():
    pdf, words = new(), MACHINE_SENTENCES[0].split()[:9]
    for word in words:
        for colour, text in ((0, word), (255, "i")):
            pdf.set_text_color(colour)
            pdf.write(text=text)
    assert blocks(pdf) == [("prose", " ".join(words)), ("hidden", " ".join("i" * len(words)))]
    assert prepare(read(pdf)).tampering.hidden_words == len(words)


@pytest.mark.parametrize("ground", ["fill", "image", "none"])
def test_light_text_that_can_be_seen_is_prose(ground):
    pdf = new()
    if ground == "fill":
        pdf.set_fill_color(0, 0, 90)
        pdf.rect(60, 80, 500, 150, style="F")
    elif ground == "image":
        pdf.image(Image.new("L", (50, 15), 40), 60, 80, 500, 150)
    pdf.set_text_color(190 if ground == "none" else 255)
    write(pdf, MACHINE)
    assert blocks(pdf) == prose(MACHINE)


@pytest.mark.parametrize("layer", ["over", "under"])
def test_a_scans_recognised_text_is_its_text(layer):
    pdf = new()
    if layer == "over":
        add_scan(pdf)
        pdf.text_mode = "INVISIBLE"
    write(pdf, HUMAN)
    if layer == "under":
        add_scan(pdf)
    assert blocks(pdf) == prose(HUMAN)


def test_invisible_text_on_a_page_with_a_background_picture_is_hidden():
    pdf = new()
    add_scan(pdf)
    write(pdf, HUMAN)
    pdf.text_mode = "INVISIBLE"
    write(pdf, MACHINE, y=400)
    assert blocks(pdf) == [("prose", HUMAN), ("hidden", MACHINE)]


def test_a_turned_page_is_read_and_a_watermark_stays_out_of_its_sentences():
    pdf = new()
    with pdf.rotation(90, 306, 396):
        write(pdf, HUMAN, y=200)
    with pdf.rotation(45, 150, 500):
        pdf.set_font_size(60)
        pdf.text(150, 500, "DRAFT")
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf.output()))
    writer.pages[0].rotate(90)
    assert blocks(saved(writer)) == [("prose", HUMAN), ("heading", "DRAFT")]


@pytest.mark.browser
def test_a_page_printed_by_chromium_is_read_as_it_looks():
    from playwright.sync_api import sync_playwright

    from seamline.bench.chromium import QUIET, executable

    first, *rest = [f"<p style='text-indent: 1em'>{html.escape(text)}</p>" for text in ESSAY]
    page = (
        "<title>My essay</title><h1>Official findings</h1>"
        f"<main style='columns: 2; text-align: justify; line-height: 2.2'>{first}"
        f"<blockquote>{QUOTED}</blockquote>{''.join(rest)}<ul><li>{QUOTED}</ul></main>"
    )
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=executable(), args=QUIET).new_page()
        tab.set_content(page)
        margin = dict.fromkeys(("top", "right", "bottom", "left"), "1in")
        data = tab.pdf(display_header_footer=True, margin=margin)
    assert blocks(data) == [
        ("heading", "Official findings"),
        ("prose", ESSAY[0]),
        ("quotation", QUOTED),
        *prose(*ESSAY[1:], f"- {QUOTED}"),
    ]


def test_scanned_pages_among_others_are_named():
    pdf = new()
    write(pdf, HUMAN)
    pdf.add_page()
    add_scan(pdf)
    pdf.text(300, 750, "2")
    pdf.add_page()
    write(pdf, MACHINE)
    (note,) = read(pdf).notes
    assert note.endswith("not checked: 2.")
    assert [block.page for block in read(pdf).blocks] == [1, 3]


def test_a_scan_and_a_damaged_file_are_refused_with_the_cause():
    pdf = new()
    add_scan(pdf)
    assert "scanned" in refusal(pdf)
    assert "broken" in refusal(b"%PDF-1.7\n1 0 obj")
    assert "broken" in refusal(bytes(pdf.output())[:300])


def test_only_a_password_for_opening_stops_the_reading():
    locked, restricted = new(), new()
    for pdf, password in ((locked, "x"), (restricted, "")):
        write(pdf, HUMAN)
        pdf.set_encryption(owner_password="x", user_password=password)
    assert "encrypted" in refusal(locked)
    assert blocks(restricted) == prose(HUMAN)


def test_too_much_text_and_too_many_pages_are_refused(monkeypatch):
    pdf = new()
    write(pdf, HUMAN)
    pdf.add_page()
    monkeypatch.setattr(limits, "MAX_FILE_CHARACTERS", 100)
    assert "100 characters" in refusal(pdf)
    monkeypatch.setattr(pdf_sizes, "MAX_PAGES", 1)
    assert "limit of 1 pages" in refusal(pdf)


@pytest.mark.parametrize(("depth", "bytes_drawn"), [(0, 1.2), (1, 0.6), (30, 0)])
def test_a_small_pdf_that_unpacks_past_the_limit_is_refused(depth, bytes_drawn):
    """Each form is drawn twice by the one around it."""
    writer = pypdf.PdfWriter()
    drawing = b"q Q " * int(limits.MAX_MARKUP_BYTES * bytes_drawn / 4)
    resources = DictionaryObject()
    for _ in range(depth + 1):
        stream = DecodedStreamObject()
        stream.set_data(drawing)
        stream[NameObject("/Subtype")] = NameObject("/Form")
        stream[NameObject("/BBox")] = ArrayObject(map(Number, (0, 0, 9, 9)))
        stream[NameObject("/Resources")] = inner = resources
        packed = writer._add_object(stream.flate_encode())
        forms = DictionaryObject({NameObject("/A"): packed})
        drawing, resources = b"/A Do /A Do", DictionaryObject({NameObject("/XObject"): forms})
    page = writer.add_blank_page(100, 100)
    page[NameObject("/Contents")], page[NameObject("/Resources")] = packed, inner
    assert "Unpacked, page 1 is over" in refusal(saved(writer))
