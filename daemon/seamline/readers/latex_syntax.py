"""What LaTeX's commands and environments mean for the text, and the arguments that they take."""

from typing import Any

from pylatexenc import latexwalker, macrospec

from seamline.readers.contents import Role


def _each(meaning: Any, names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), meaning)


# In a list of arguments "*" is an optional star, "[" is optional and "{" is required.
HEADINGS = _each(
    "*[{",
    "title subtitle author date affiliation address institute email keywords part chapter section "
    "subsection subsubsection paragraph subparagraph caption subcaption frametitle",
)
CITATIONS = _each(
    "*[[{",
    "cite citep citet citealp citealt citeauthor citeyear citeyearpar parencite textcite autocite "
    "footcite smartcite supercite Cite Citep Citet Parencite Textcite Autocite",
)
REFERENCES = _each("*{", "ref eqref pageref autoref cref Cref vref nameref")
DEFINITIONS = _each("*{[[{", "newcommand renewcommand providecommand DeclareRobustCommand")
INCLUSIONS = _each("{", "input include subfile")
PHANTOMS = _each("{", "phantom hphantom vphantom")
NOTES = _each("[{", "footnote footnotetext endnote thanks")
QUOTATIONS = _each("*[[{", "blockquote")
SILENT = {
    **_each("*{", "label index vspace hspace nocite bibliography bibliographystyle addbibresource"),
    **_each("{", "pagestyle thispagestyle pagenumbering hypersetup geometry graphicspath cline"),
    **_each("{", "linespread setstretch usetikzlibrary lstset setmainfont theoremstyle"),
    **_each("[{", "usepackage documentclass includegraphics todo lstinputlisting captionsetup"),
    **_each("[{", "lhead chead rhead lfoot cfoot rfoot fancyhead fancyfoot pagecolor cellcolor"),
    **_each("[", "printbibliography footnotemark toprule midrule bottomrule pagebreak linebreak"),
    **_each("{{", "setlength addtolength setcounter addtocounter markboth"),
    **_each("{{{", "addcontentsline"),
    **_each("*{[[{{", "newenvironment renewenvironment"),
    **_each("", "maketitle tableofcontents hline protect relax"),
    "newtheorem": "*{[{[",
    "rule": "[{{",
}
# Only the last argument of these is shown.
WRAPPERS = {
    **_each("{", "textbf textit textsl textsc textsf texttt textrm textnormal emph underline"),
    **_each("{", "mbox fbox url centerline uline hl text"),
    **_each("[[{", "makebox framebox"),
    **_each("[{{", "href parbox colorbox foreignlanguage"),
    **_each("{{{", "multicolumn multirow resizebox"),
    "hyperref": "[{",
}
_OTHERS = {
    **_each("[{", "color bibitem"),
    **_each("{{", "fontsize epigraph"),
    "textcolor": "[{{",
    "scalebox": "{[{",
    "definecolor": "{{{",
    "enquote": "*{",
    "textsuperscript": "{",
}

MATHS = frozenset(
    "equation align alignat gather multline flalign eqnarray displaymath math".split()
)
TABLES = {
    "tabular": "[{",
    "tabular*": "{[{",
    "tabularx": "{[{",
    "tabulary": "{{",
    "longtable": "[{",
}
LISTS = _each("[", "itemize enumerate description")
ROLES: dict[str, Role] = {
    **_each("quotation", "quote quotation verse displayquote quoting"),
    **_each("code", "algorithmic algorithm"),
    **_each("heading", "titlepage keywords IEEEkeywords"),
    "thebibliography": "references",
}
VERBATIM = ("verbatim", "Verbatim", "lstlisting", "minted", "alltt")
UNPRINTED = ("comment", "tikzpicture", "filecontents")
_ENVIRONMENTS = {
    **TABLES,
    **LISTS,
    **_each("[", "figure figure* table table* algorithm algorithmic proof theorem lemma"),
    **_each("{", "thebibliography multicols spacing otherlanguage"),
    **_each("[{", "minipage subfigure"),
    "wrapfigure": "[{[{",
}


def context() -> Any:
    macros = HEADINGS | CITATIONS | REFERENCES | DEFINITIONS | INCLUSIONS | PHANTOMS | NOTES
    macros |= QUOTATIONS | SILENT | WRAPPERS | _OTHERS
    found = latexwalker.get_default_latex_context_db()
    found.add_context_category(
        "seamline",
        macros=[macrospec.MacroSpec(*pair) for pair in macros.items()],
        environments=[macrospec.EnvironmentSpec(*pair) for pair in _ENVIRONMENTS.items()],
        prepend=True,
    )
    return found
