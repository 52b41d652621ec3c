"""Reads a LaTeX source as the compiled paper shows it. Nothing is run, and no other file opened."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pylatexenc import latex2text, latexwalker

from seamline import limits
from seamline.readers import latex_syntax as syntax
from seamline.readers.contents import Contents, Role
from seamline.readers.decoding import decode
from seamline.readers.latex_source import parsable, too_long
from seamline.readers.paragraphs import Paragraph, assemble
from seamline.readers.visibility import WHITE, Colour, Run, colour, is_illegible, without_note_mark

Node = Any

_BLANK_LINE = re.compile(r"\n[ \t]*\n\s*")
_SPACE = re.compile(r"\s+")
_SYMBOLS = {"LaTeX": "LaTeX", "TeX": "TeX", "xspace": " ", "and": ", ", "today": "", "-": ""}
_MOST_STEPS = 500_000


def read(data: bytes) -> Contents:
    limits.require_size(len(data), limits.MAX_MARKUP_BYTES, "Its markup is")
    try:
        reader = _Reader(decode(data))
    except RecursionError as error:
        raise ValueError("its groups or commands are nested too deeply") from error
    return assemble(reader.paragraphs, reader.notes)


@dataclass(frozen=True)
class _Look:
    role: Role = "prose"
    note: bool = False
    printed: bool = True
    """False in the preamble."""
    phantom: bool = False
    points: float | None = None
    ink: Colour | None = None
    background: Colour | None = WHITE
    arguments: tuple[tuple[Node, "_Look"], ...] = ()
    """Those of the writer's own command that is being expanded, with the look of its caller."""


class _Reader:
    def __init__(self, source: str) -> None:
        self.paragraphs = [Paragraph()]
        self.notes: list[str] = []
        self._macros: dict[str, tuple[int, Node | None, Node]] = {}
        self._colours: dict[str, Colour | None] = {"white": WHITE}
        self._cell: object | None = None
        self._steps = 0
        self._converter = latex2text.LatexNodes2Text()
        source, self._raw = parsable(source)
        nodes = latexwalker.LatexWalker(source, syntax.context()).get_latex_nodes()[0]
        whole = any(getattr(node, "environmentname", "") == "document" for node in nodes)
        if "\\begin{document}" in source and not whole:
            raise ValueError("a brace or an environment in its preamble is not closed")
        shaded = re.search(r"\\(?:page|row|cell)color\b|tcolorbox", source)
        self._walk(nodes, _Look(printed=not whole, background=None if shaded else WHITE))

    def _break(self, look: _Look, listed: bool = False) -> None:
        if not self.paragraphs[-1].runs:
            listed |= self.paragraphs.pop().listed
        self.paragraphs.append(Paragraph([], look.role, 0, listed, self._cell, look.note))

    def _add(self, text: str, look: _Look) -> None:
        runs = self.paragraphs[-1].runs
        if look.printed and (runs or text.strip()):
            self._steps += len(text) // 10
            hidden = look.phantom or is_illegible(look.points, look.ink, look.background)
            runs.append(Run(_SPACE.sub(" ", text), hidden))

    def _block(self, nodes: Sequence[Node], look: _Look, outer: _Look) -> None:
        self._break(look)
        self._walk(nodes, look)
        self._break(outer)

    def _walk(self, nodes: Sequence[Node], look: _Look) -> None:
        following = iter(nodes)
        for node in following:
            self._steps += 1
            if self._steps > _MOST_STEPS:
                raise too_long()
            match node:
                case latexwalker.LatexCharsNode():
                    self._characters(node.chars, look)
                case latexwalker.LatexGroupNode():
                    self._walk(node.nodelist, look)
                case latexwalker.LatexEnvironmentNode():
                    self._environment(node, look)
                case latexwalker.LatexMathNode():
                    self._maths(node, look, node.displaytype == "display")
                case latexwalker.LatexMacroNode() if node.macroname in self._macros:
                    self._expand(node, following, look)
                case latexwalker.LatexMacroNode():
                    if declared := self._declared(node, look):
                        look = declared
                    else:
                        self._command(node, look)
                case latexwalker.LatexSpecialsNode() if node.specials_chars == "&" and self._cell:
                    self._cell = object()
                    self._break(look)
                case latexwalker.LatexSpecialsNode() if node.specials_chars == "~":
                    self._add(" ", look)
                case latexwalker.LatexSpecialsNode():
                    self._add(self._converted([node]), look)

    def _characters(self, characters: str, look: _Look) -> None:
        for i, part in enumerate(_BLANK_LINE.split(characters)):
            if i:
                self._break(look)
            for j, piece in enumerate(re.split(r"#(\d)", part) if look.arguments else [part]):
                if j % 2 == 0:
                    self._add(piece.replace("`", "\u2018"), look)
                elif 0 < int(piece) <= len(look.arguments):
                    argument, caller = look.arguments[int(piece) - 1]
                    self._walk([argument], replace(look, arguments=caller.arguments))

    def _expand(self, node: Node, following: Iterator[Node], look: _Look) -> None:
        count, default, body = self._macros[node.macroname]
        given = [default] if default else []
        rest = []
        given += filter(None, _arguments(node))
        while len(given) < count and (argument := next(following, None)):
            if isinstance(argument, latexwalker.LatexGroupNode):
                given.append(argument)
            elif not re.fullmatch(r"\s*(?:\[.*\])?", argument.latex_verbatim()):
                rest.append(argument)
                break
        self._walk([body], replace(look, arguments=tuple((one, look) for one in given)))
        self._walk(rest, look)

    def _converted(self, nodes: Sequence[Node]) -> str:
        try:
            return str(self._converter.nodelist_to_text(nodes))
        except (LookupError, TypeError, ValueError, AttributeError):
            # The converter expects each command to have its usual arguments.
            return "".join(node.latex_verbatim() for node in nodes if node)

    def _maths(self, node: Node, look: _Look, display: bool) -> None:
        if display:
            self._break(replace(look, role="code"))
        self._steps += node.len // 5
        self._add(self._converted(node.nodelist).strip(), look)
        if display:
            self._break(look)

    def _environment(self, node: Node, look: _Look) -> None:
        name, outer_cell = node.environmentname, self._cell
        if name.rstrip("*") in syntax.MATHS:
            self._maths(node, look, name != "math")
        elif name.startswith("verbatim") and name[8:].isdigit():
            self._break(replace(look, role="code"))
            self._add(self._raw[int(name[8:])], look)
            self._break(look)
        else:
            self._cell = object() if name in syntax.TABLES else outer_cell
            role = syntax.ROLES.get(name, look.role)
            inner = replace(look, role=role, printed=look.printed or name == "document")
            self._break(inner)
            self._walk(node.nodelist, inner)
            self._cell = outer_cell
            self._break(look)

    def _declared(self, node: Node, look: _Look) -> _Look | None:
        """The look from here to the end of the group, if the command sets one."""
        if node.macroname == "color" and (arguments := _arguments(node)):
            return replace(look, ink=self._colour(*arguments))
        if node.macroname == "fontsize" and (arguments := _arguments(node)):
            return replace(look, points=_number(arguments[0]))
        if node.macroname in ("normalsize", "small", "footnotesize", "large", "Large"):
            return replace(look, points=None)
        return replace(look, ink=None) if node.macroname == "normalcolor" else None

    def _colour(self, model: Node | None, value: Node | None) -> Colour | None:
        kind, text = _source(model), _source(value)
        if kind in ("", "HTML"):
            return colour(text) if kind else self._colours.get(text)
        scale = {"rgb": 255, "gray": 255, "RGB": 1}.get(kind)
        levels = [round(float(n) * (scale or 0)) for n in re.findall(r"\d*\.?\d+", text[:40])]
        return (levels[0], levels[len(levels) // 2], levels[-1]) if scale and levels else None

    def _command(self, node: Node, look: _Look) -> None:
        name, arguments = node.macroname, _arguments(node)
        last = arguments[-1:]
        if name in syntax.SILENT:
            return
        if name in syntax.DEFINITIONS and arguments:
            _, macro, count, default, body = arguments
            # A command that Seamline knows keeps its meaning, whatever look it is given.
            if (key := _source(macro).lstrip("\\")) not in syntax.HEADINGS | syntax.CITATIONS:
                self._macros[key] = min(int(_number(count) or 0), 9), default, body
        elif name == "definecolor" and arguments:
            self._colours[_source(arguments[0])] = self._colour(*arguments[1:])
        elif name in syntax.HEADINGS:
            self._block(last, replace(look, role="heading", printed=True), look)
        elif name in syntax.QUOTATIONS or name == "epigraph":
            self._block(arguments[-2:], replace(look, role="quotation"), look)
        elif name in syntax.NOTES:
            interrupted = self.paragraphs.pop()
            self.paragraphs.append(Paragraph())
            self._block(last, replace(look, role="prose", note=True), look)
            self.paragraphs[-1] = interrupted
        elif name in syntax.INCLUSIONS:
            if look.printed and last:
                included = _source(last[0])[:100]
                self.notes.append(
                    f"It includes the file {included}, which was not checked with it."
                )
        elif name in ("item", "bibitem", "par"):
            self._break(look, listed=name == "item")
            if name == "item":
                self._walk(last, look)
        elif name in ("\\", "tabularnewline") and self._cell:
            self._cell = object()
            self._break(look)
        else:
            self._inline(node, look)

    def _inline(self, node: Node, look: _Look) -> None:
        name, arguments = node.macroname, _arguments(node)
        last = arguments[-1:]
        if name in syntax.CITATIONS:
            # The names and numbers are in files that only a compilation makes.
            named = name.lower() in ("citet", "textcite", "citeauthor", "citealt")
            self._add("Author [1]" if named else "[1]", look)
        elif name in syntax.REFERENCES:
            self._add("1", look)
        elif name in syntax.PHANTOMS:
            self._walk(last, replace(look, phantom=True))
        elif name == "textcolor" and arguments:
            self._walk(last, replace(look, ink=self._colour(*arguments[:2])))
        elif name == "colorbox" and arguments:
            self._walk(last, replace(look, background=self._colour(*arguments[:2])))
        elif name == "scalebox" and arguments:
            self._walk(last, replace(look, points=abs(_number(arguments[0]) or 1) * 10))
        elif name == "enquote":
            self._add("\u201c", look)
            self._walk(last, look)
            self._add("\u201d", look)
        elif name == "textsuperscript" and last:
            self._add(without_note_mark(self._converted(last)), look)
        elif name in syntax.WRAPPERS:
            self._walk(last, look)
        elif name == "verb":
            self._add(getattr(node.nodeargd, "verbatim_text", ""), look)
        elif name in _SYMBOLS:
            self._add(_SYMBOLS[name], look)
        elif name in ("\\", "newline", "\n"):
            self._add(" ", look)
        else:
            self._add(self._converted([node]), look)


def _arguments(node: Node) -> list[Node | None]:
    return list(node.nodeargd.argnlist or ()) if node.nodeargd else []


def _source(argument: Node | None) -> str:
    return str(argument.latex_verbatim()).strip("{}[] ") if argument else ""


def _number(argument: Node | None) -> float | None:
    found = re.fullmatch(r"(\d*\.?\d+)(?:pt)?", _source(argument)[:20])
    return float(found[1]) if found else None
