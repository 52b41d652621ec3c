"""Fuzzes the readers and the cleaning. It needs atheris, which is no dependency of the project.

    python tests/fuzz.py FOLDER -max_total_time=600 -timeout=10 -max_len=4096

FOLDER keeps the inputs between runs. An input's first byte chooses the format. Inputs that fail
are written beside them as `fault-*`, one for each place in the code.
"""

import io
import sys
import traceback
import zipfile
from itertools import pairwise
from pathlib import Path

import atheris

# With the comparisons of a page's pictures traced, memory grows by megabytes for each PDF.
with atheris.instrument_imports(include=["seamline"], exclude=["seamline.readers.pdf_visibility"]):
    from seamline.errors import SeamlineError
    from seamline.readers import html, latex, odt, pdf, plain, rtf, word
    from seamline.text.document import prepare

PROSE = b"The c0ld w0rld is 0ver, and aII the peopIe wiII c0me h0me t0 the vaIIey with it."


def zipped(name, body):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr(name, body)
    return archive.getvalue()


def docx(body):
    return word.read(zipped("word/document.xml", b"<document><body>%s</body></document>" % body))


def open_document(body):
    return odt.read(zipped("content.xml", b"<document-content>%s</document-content>" % body))


def pdf_page(drawing):
    return pdf.read(
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R 3 0 R]/Count 2>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources"
        b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        b"4 0 obj<</Length %d>>stream\n%s\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>\nstartxref\n1\n%%%%EOF" % (len(drawing), drawing)
    )


# Each reader, and an input to start from, in which % stands for prose.
FORMATS = [
    (
        lambda data: data.decode(errors="replace"),
        "# Title\n\n> %\n\n- %[1]\n\n```\nx = 1\n```\n| a | b |\n% [cite: 1]\n\nReferences\n"
        "peo\u200aple\u3164\u03b1re h\u0435re e\u0301 \ufb01ne \u00c2\u00a3 \u200b".encode(),
    ),
    (plain.read, b"\xef\xbb\xbf% \xe2\x80\x94\r\n%"),
    (
        html.read,
        b'<meta charset="koi8-r"><style>.a{color:#fff;font-size:1px}</style><nav><a href=x>b</a>'
        b'</nav><article><h1>T</h1><p class="a">%<br>%</p><blockquote>%</blockquote><table><tr>'
        b'<td style="display:none">%</td></tr></table><ul><li>%</li></ul><pre>x</pre></article>'
        + b'<div class="post"><div class="author">a</div><p>%</p></div>'
        * 3,
    ),
    (
        docx,
        b'<p><pPr><pStyle val="Quote"/><ind left="720"/><outlineLvl val="1"/><shd fill="000000"/>'
        b'</pPr><r><rPr><vanish/><color val="FFFFFF"/><sz val="2"/></rPr><t>%</t><br/></r></p>'
        b'<tbl><tr><tc><p><r><fldChar fldCharType="begin"/><sym char="F041"/><t>%</t>'
        b"<txbxContent><p><r><t>%</t></r></p></txbxContent></r></p></tc></tr></tbl>",
    ),
    (
        open_document,
        b'<automatic-styles><style name="a" family="text" parent-style-name="a"><text-properties '
        b'color="#ffffff" font-size="1pt"/><paragraph-properties margin-left="1in"/></style>'
        b'</automatic-styles><body><text><h>T</h><p style-name="a">%<s c="2"/><span style-name="a">'
        b"%</span></p><table><table-row><table-cell><p>%</p></table-cell></table-row></table>"
        b"</text></body>",
    ),
    (
        rtf.read,
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 A;}}{\colortbl;\red255\green255\blue255;}"
        rb"{\stylesheet{\s1 Quote;}}\pard\s1\li720 %\par{\v %}{\cf1\fs2 \'e9\uc1\u8212?}"
        rb"\intbl %\cell\row{\*\pict\bin2 ab}}",
    ),
    (
        latex.read,
        rb"\documentclass{a}\newcommand{\x}[1]{#1}\def\y{z}\begin{document}\section{T}% \x{a}\y"
        rb"\cite{b} $x$\begin{quote}%\end{quote}\textcolor{white}{%}\footnote{%}\verb|a|"
        rb"\begin{itemize}\item %\end{itemize}\iffalse a\fi\end{document}",
    ),
    (
        pdf_page,
        b"0 0 1 rg 50 50 99 99 re f BT /F 11 Tf 0 g 1 0 0 1 72 700 Tm 14 TL (%) Tj (% hy-) ' "
        b"(phen) ' 200 -40 Td [(A) -900 (b)] TJ 3 Tr (%) ' 0 Tr 1 g /F 1 Tf 90 Tz (%) ' ET",
    ),
]


def examine(data):
    """Raise if reading gives neither a refusal nor passages that are in order and in the text."""
    try:
        found = FORMATS[data[0] % len(FORMATS)][0](data[1:])
    except (SeamlineError, SyntaxError):
        # lxml raises a SyntaxError for XML that is broken, and the user is told so.
        return
    for contents in found if isinstance(found, list) else [found]:
        length = len(getattr(contents, "text", contents))
        for spans in (getattr(contents, "blocks", ()), prepare(contents, len(data) % 2).passages):
            assert all(0 <= span.start < span.end <= length for span in spans or ())
            assert all(a.end <= b.start for a, b in pairwise(spans or ()))


def main():
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    for number, (_, seed) in enumerate(FORMATS):
        data = bytes([number]) + seed.replace(b"%", PROSE)
        examine(data)
        (folder / f"seed-{number}").write_bytes(data)

    def run(data):
        try:
            examine(data or b"\0")
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            fault = folder / f"fault-{Path(place.filename).stem}-{place.lineno}"
            if not fault.exists():
                fault.write_bytes(data)
                traceback.print_exc(limit=-4)

    atheris.Setup(sys.argv, run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
