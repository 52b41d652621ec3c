"""Reads Rich Text Format.

striprtf's own converter flattens a document, drops its text boxes and shows its hidden text. So
its tables of the format are used here, and the formatting is followed alongside the text.
"""

import codecs
import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from itertools import groupby

from striprtf.striprtf import charset_map, destinations, specialchars

from seamline.errors import SeamlineError
from seamline.readers.contents import Contents, Role
from seamline.readers.decoding import encoding_of
from seamline.readers.paragraphs import Paragraph, assemble, role_of_style
from seamline.readers.visibility import WHITE, Colour, Run, is_illegible, without_note_mark

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|(?P<hex>(?:\\'[0-9a-fA-F]{2})++)"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}]+)",
    re.DOTALL,
)
_TABLES = ("fonttbl", "colortbl", "stylesheet")
_ASIDES = ("footnote", "shptxt", "dptxbxtext")
# These hold a text box, and show nothing themselves.
_FRAMES = ("shp", "shpgrp", "shpinst", "do")
_MARKERS = ("listtext", "pntext")
_ENDS = ("par", "sect", "cell", "nestcell", "\n", "\r")
_CODE_PAGES = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_PARAGRAPH_WORDS = frozenset("s li fi ls intbl cbpat outlinelevel".split())
_CHARACTER_WORDS = frozenset("f fs cf v deleted super highlight cb chcbpat charscalex".split())
_DEEPEST = 1000
_MOST_COLOURS = 10_000
# The time goes with the number of tokens. A picture is only one, so the size is no bound on it.
_MOST_TOKENS = 1_500_000


def read(data: bytes) -> Contents:
    return assemble(paragraphs(data))


def paragraphs(data: bytes) -> Iterator[Paragraph]:
    if not data.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{\\rtf"):
        raise ValueError("it does not begin as Rich Text Format does")
    return _Reader().paragraphs(data)


@dataclass
class _Group:
    """What holds until the closing brace. The dictionaries are replaced, never changed."""

    runs: list[Run] = field(default_factory=list)
    destination: str = "text"
    note: bool = False
    boxed: bool = False
    fallback: int = 1
    """How many characters follow a Unicode one, for programs that cannot read it."""
    paragraph: dict[str, int] = field(default_factory=dict)
    character: dict[str, int] = field(default_factory=dict)


class _Reader:
    def __init__(self) -> None:
        self._group = _Group()
        self._outer: list[_Group] = []
        self._found: list[Paragraph] = []
        self._encoding = "cp1252"
        self._fonts: dict[int, str] = {}
        self._colours: list[Colour | None] = []
        self._channels: dict[str, int] = {}
        self._styles: dict[int, Role | None] = {}
        self._skip = 0
        self._starred = self._listed = False
        self._cell = object()
        self._shaded_row = False

    def paragraphs(self, data: bytes) -> Iterator[Paragraph]:
        # Word processors escape all but ASCII. Scripts and text editors leave their own encoding.
        unescaped = "utf-8" if not data.isascii() and "utf-8" in encoding_of(data) else None
        position = data.index(b"{")
        for _ in range(_MOST_TOKENS):
            if not (token := _TOKEN.match(data, position)):
                raise ValueError("it is cut short")
            position = token.end()
            if token["word"] == b"bin":
                position += max(int(token["number"] or 0), 0)
            elif name := token["word"] or token["symbol"]:
                self._control(name.decode("latin-1"), int(token["number"] or 1))
            elif token["brace"]:
                self._brace(token["brace"] == b"{")
            elif token["hex"]:
                self._bytes(bytes.fromhex(token["hex"].replace(b"\\'", b"").decode()))
            else:
                self._bytes(token["text"].translate(None, b"\r\n"), unescaped)
            if self._found:
                yield from self._found
                self._found.clear()
            if not self._outer:
                return
        raise SeamlineError("too_long", "It has too much formatting to read. Save it as .docx.")

    def _brace(self, opens: bool) -> None:
        self._skip, self._starred = 0, False
        if opens:
            if len(self._outer) > _DEEPEST:
                raise ValueError("its groups are nested too deeply")
            self._outer.append(self._group)
            self._group = copy(self._group)
            return
        outer = self._outer.pop()
        if self._group.runs is not outer.runs or not self._outer:
            self._end_paragraph()
        self._group = outer

    def _control(self, name: str, number: int) -> None:
        group = self._group
        starred, self._starred = self._starred, name == "*"
        if group.destination == "skipped":
            return
        if name in _TABLES or name in _FRAMES:
            group.destination = name
        elif name in _ASIDES:
            group.destination, group.runs, group.paragraph = "text", [], {}
            group.note, group.boxed = name == "footnote", name != "footnote"
        elif name in _MARKERS:
            group.destination, self._listed = "skipped", True
        elif starred or name in destinations:
            group.destination = "skipped"
        elif name in _ENDS:
            self._end_paragraph()
            if name.endswith("cell"):
                self._cell = object()
        elif name == "u":
            self._text(chr(number % 0x10000))
            self._skip = group.fallback
        elif name in specialchars and name != "row":
            self._text({"-": "", "_": "-"}.get(name, specialchars[name]))
        else:
            self._format(name, number)

    def _format(self, name: str, number: int) -> None:
        group = self._group
        if name in _PARAGRAPH_WORDS:
            group.paragraph = group.paragraph | {name: number}
        elif name in _CHARACTER_WORDS:
            group.character = group.character | {name: number}
        elif name == "pard":
            group.paragraph = {}
        elif name == "plain":
            group.character = {}
        elif name in ("nosupersub", "sub"):
            group.character = group.character | {"super": 0}
        elif name == "uc":
            group.fallback = max(number, 0)
        elif name in ("red", "green", "blue"):
            self._channels[name] = number
        elif name == "fcharset" and number in charset_map and number:
            self._fonts[group.character.get("f", 0)] = charset_map[number]
        elif name == "ansicpg" and number:
            self._encoding = {10000: "mac_roman", 65001: "utf-8"}.get(number, f"cp{number}")
        elif name in _CODE_PAGES:
            self._encoding = _CODE_PAGES[name]
        elif name == "trowd":
            self._shaded_row = False
        elif name in ("clcbpat", "clcbpatraw", "trcbpat"):
            self._shaded_row |= self._colour(number) not in (None, WHITE)

    def _bytes(self, data: bytes, encoding: str | None = None) -> None:
        group = self._group
        data, self._skip = data[self._skip :], max(self._skip - len(data), 0)
        if group.destination == "colortbl":
            for _ in range(min(data.count(b";"), _MOST_COLOURS - len(self._colours))):
                red, green, blue = (self._channels.get(c, 0) for c in ("red", "green", "blue"))
                self._colours.append((red, green, blue) if self._channels else None)
                self._channels = {}
        elif group.destination == "stylesheet" and data.strip():
            name = data.decode("latin-1").strip("; ")
            self._styles[group.paragraph.get("s", 0)] = role_of_style(name)
        elif group.destination == "text" and data:
            encoding = encoding or self._fonts.get(group.character.get("f", -1), self._encoding)
            self._text(data.decode("ascii" if data.isascii() else encoding, "replace"))

    def _colour(self, index: int | None) -> Colour | None:
        return (
            self._colours[index] if index is not None and 0 <= index < len(self._colours) else None
        )

    def _text(self, text: str) -> None:
        group, look = self._group, self._group.character
        if group.destination != "text" or look.get("deleted") or not text:
            return
        fills = [look.get(w) for w in ("highlight", "chcbpat", "cb")] + [
            group.paragraph.get("cbpat")
        ]
        unknown = group.boxed or (self._shaded_row and "intbl" in group.paragraph)
        background = next(filter(None, map(self._colour, fills)), None if unknown else WHITE)
        hidden = (
            bool(look.get("v"))
            or 0 < look.get("charscalex", 100) < 20
            or is_illegible(look.get("fs", 24) / 2, self._colour(look.get("cf")), background)
        )
        raised = look.get("super") and not hidden
        group.runs.append(Run(without_note_mark(text) if raised else text, hidden))

    def _end_paragraph(self) -> None:
        group, look = self._group, self._group.paragraph
        if group.destination != "text" or not group.runs:
            return
        outlined = 0 <= look.get("outlinelevel", 9) < 9
        self._found.append(
            Paragraph(
                list(_paired(group.runs)),
                self._styles.get(look.get("s", 0)) or ("heading" if outlined else "prose"),
                (look.get("li", 0) + min(look.get("fi", 0), 0)) / 20,
                self._listed or bool(look.get("ls")),
                self._cell if "intbl" in look else None,
                group.note,
            )
        )
        group.runs.clear()
        self._listed = False


def _paired(runs: list[Run]) -> Iterator[Run]:
    """RTF spells a character such as an emoji as two UTF-16 surrogates."""
    for hidden, group in groupby(runs, lambda run: run.hidden):
        units = "".join(run.text for run in group).encode("utf-16", "surrogatepass")
        yield Run(units.decode("utf-16", "replace"), hidden)
