"""OpenDocument, RTF and LaTeX. What they share with Word is tested there."""

import pytest

from documents import blocks, prose, read, refusal, write_zip
from samples import MACHINE_SENTENCES

A, B, C, D = MACHINE_SENTENCES
SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "style", "table", "draw", "fo", "loext")
)


def write_odt(path, body, kind="text", manifest=""):
    styles = [
        ("paragraph", "Quotations", "", ""),
        ("paragraph", "P1", "Quotations", ""),
        ("paragraph", "P2", "", 'fo:margin-left="1.27cm"'),
        ("paragraph", "P3", "", 'style:use-window-font-color="true" loext:opacity="0%"'),
        ("text", "White", "", 'fo:color="#ffffff"'),
        ("text", "Unseen", "", 'text:display="none"'),
        ("table-cell", "Dark", "", 'fo:background-color="#000080"'),
    ]
    listed = "".join(
        f'<style:style style:family="{family}" style:name="{name}" '
        f'style:parent-style-name="{parent}"><style:text-properties {look}/></style:style>'
        for family, name, parent, look in styles
    )
    content = (
        f"<office:document-content {SPACES}><office:automatic-styles>{listed}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    return write_zip(path, {"content.xml": content, "META-INF/manifest.xml": manifest})


def test_an_odt_is_read_with_its_roles(tmp_path):
    body = f"""
    <text:tracked-changes><text:deletion><text:p>Gone.</text:p></text:deletion></text:tracked-changes>
    <text:h>Data</text:h>
    <text:p text:style-name="P3">{A.replace(" ", "<text:s/>")}<text:note>
      <text:note-citation>1</text:note-citation><text:note-body><text:p>{D}</text:p></text:note-body>
    </text:note><office:annotation><text:p>Good!</text:p></office:annotation></text:p>
    <text:p text:style-name="P1">By style.</text:p><text:p text:style-name="P2">By indent.</text:p>
    <text:p><draw:frame><draw:text-box><text:p>{B}</text:p></draw:text-box></draw:frame></text:p>
    <text:p>It is<text:span text:style-name="White">x</text:span>the end.
      <text:span text:style-name="Unseen">Or not.</text:span></text:p>
    <table:table><table:table-row><table:table-cell><text:p>12</text:p></table:table-cell>
      <table:table-cell table:style-name="Dark">
      <text:p><text:span text:style-name="White">{C}</text:span></text:p>
    </table:table-cell></table:table-row></table:table>"""
    assert blocks(read(write_odt(tmp_path / "a.odt", body))) == [
        ("heading", "Data"),
        ("prose", A),
        ("quotation", "By style."),
        ("quotation", "By indent."),
        ("prose", B),
        ("prose", "It is the end."),
        ("hidden", "x Or not."),
        ("table", "12"),
        ("prose", C),
        ("prose", D),
    ]


def test_an_encrypted_odt_or_a_spreadsheet_says_so(tmp_path):
    assert "encrypted" in refusal(write_odt(tmp_path / "a.odt", "", manifest="<encryption-data/>"))
    assert "spreadsheet" in refusal(write_odt(tmp_path / "a.odt", "", "spreadsheet"))


def read_source(path, source):
    path.write_text(source, encoding="utf-8")
    return read(path)


def test_an_rtf_is_read_with_its_roles(tmp_path):
    source = (
        r"{\rtf1\ansi{\fonttbl{\f0 Times;}}{\colortbl;\red255\green255\blue255;\red0\green0\blue9;}"
        r"{\stylesheet{\s1\b heading 1;}{\s2 Quote;}}{\header No\par}{\*\unknown No}"
        rf"\pard\s1 Data\par\pard {A}{{\super\chftn{{\*\footnote\pard\plain {D}}}}}\par"
        r"\pard\s2 By style.\par\pard\li720 By indent.\par"
        rf"\pard{{\shp{{\*\shpinst{{\sp{{\sn a}}{{\sv 1}}}}{{\shptxt {B}\par}}}}{{\shprslt {B}}}}}"
        r"It is {\v very }{\deleted not }the end.{\cf1 Or}{\fs2  not.}{\pict\bin2 }}}\par"
        rf"\trowd\clcbpat2\pard\intbl 12\cell{{\cf1 {C}}}\cell\row}}"
    )
    assert blocks(read_source(tmp_path / "a.rtf", source)) == [
        ("heading", "Data"),
        ("prose", A),
        ("quotation", "By style."),
        ("quotation", "By indent."),
        ("prose", B),
        ("prose", "It is the end."),
        ("hidden", "very Or not."),
        ("table", "12"),
        ("prose", C),
        ("prose", D),
    ]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\ansi\ansicpg1252 caf\'e9\rquote s \{x\}", "café\u2019s {x}"),
        ("A café, typed in UTF-8.", "A café, typed in UTF-8."),
        (r"\mac caf\'8e", "café"),
        (r"{\fonttbl{\f1\fcharset204 A;}}\f1\'e4\'e0", "\u0434\u0430"),
        (r"it\u8217\'92s \u233?t\uc0\u233 !", "it\u2019s été!"),
        (r"\u-10179?\u-8704?", "\U0001f600"),
        (r'{\field{\*\fldinst{HYPERLINK "x"}}{\fldrslt a link}}', "a link"),
        ("One.\\\nTwo\r\n words.", "One.\n\nTwo words."),
    ],
)
def test_an_rtf_gives_its_characters(tmp_path, source, text):
    assert read_source(tmp_path / "a.rtf", f"{{\\rtf1 {source}}}").text == text


PAPER = r"""
\documentclass[12pt]{article}
\usepackage[utf8]{inputenc}
\newcommand{\tool}{Heap}\newcommand\both[2]{#1 and #2}\def\it#1{#1}
\newcommand{\be}{\begin{equation}}\def\ee{\end{equation}}
\newenvironment{said}{\begin{quote}\small}{\end{quote}}
\title{On Heaps}
\begin{document}
\maketitle
\section*{Data}\label{s}
The caf\'e's \tool{} is \emph{very} fast~\cite[p.~2]{k}, % not {this
at 5\% of $n$ --- ``or so''.\footnote{It may be less than that.}
It keeps \both{keys}{values}\textcolor{white}{ not these} in \href{http://a.example/%20}{order}.

\begin{quote}Not mine.\end{quote}
\begin{said}Nor this.\end{said}
\be x = 1\ee
\begin{lstlisting}
if (x) { % y
\end{lstlisting}
\iffalse Cut. \fi
\begin{comment} Cut too. \end{comment}
\begin{itemize}\item[It] is an item\end{itemize}
\begin{table}[h]\caption{Sizes.}\begin{tabular}{|l|r|}\hline Keys & 12 \\\end{tabular}\end{table}
\input{appendix}
\begin{thebibliography}{9}\bibitem{k} A. Lee. Heaps.\end{thebibliography}
\end{document}
Left over {
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_latex_is_read_as_the_paper_shows_it(tmp_path, newline):
    (tmp_path / "a.tex").write_bytes(PAPER.replace("\n", newline).encode())
    contents = read(tmp_path / "a.tex")
    assert blocks(contents) == [
        ("heading", "On Heaps"),
        ("heading", "Data"),
        (
            "prose",
            "The café's Heap is very fast [1], at 5% of n \u2014 \u201cor so\u201d. "
            "It keeps keys and values in order.",
        ),
        ("hidden", "not these"),
        ("quotation", "Not mine."),
        ("quotation", "Nor this."),
        ("code", "x = 1"),
        ("code", "if (x) { % y"),
        ("prose", "- It is an item"),
        ("heading", "Sizes."),
        ("table", "Keys"),
        ("table", "12"),
        ("references", "A. Lee. Heaps."),
        ("prose", "It may be less than that."),
    ]
    assert contents.notes == ("It includes the file appendix, which was not checked with it.",)


def test_a_chapter_without_a_preamble_gives_the_plain_texts_prose(tmp_path):
    source = f"{A[:-1]}~\\citep{{a,b}}.\n% A comment.\n{B}\n% Another.\n\n{C}"
    contents = read_source(tmp_path / "a.tex", source)
    assert prose(contents) == prose(f"{A} {B}\n\n{C}")
    assert len(contents.blocks) == 2


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"\newcommand{\a}{\a\a}\a", "too deeply"),
        (r"Text. \begin{verbatim} more", "not closed"),
        (r"\title{Open \begin{document} Text. \end{document}", "not closed"),
    ],
)
def test_latex_that_would_not_compile_is_refused(tmp_path, source, cause):
    (tmp_path / "a.tex").write_text(source)
    assert cause in refusal(tmp_path / "a.tex")
