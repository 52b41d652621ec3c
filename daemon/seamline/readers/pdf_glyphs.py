"""Lists a page's glyphs in the order in which they are drawn."""

import ctypes
import math
import re
from dataclasses import dataclass
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in the page's own coordinates."""

UNKNOWN = "\ufffd"

_BOLD = re.compile(rb"bold|black|heavy|demi|cmbx|-medi(?!um)", re.IGNORECASE)
_FIXED_WIDTH = re.compile(rb"courier|mono(?!type)|consol|menlo|cmtt|nimbusmon", re.IGNORECASE)
_LIGATURES = dict(enumerate(["ff", "fi", "fl", "ffi", "ffl", "st", "st"], 0xFB00))
# PDFium gives 2 or FFFE for a hyphen at a line's end. Word's bullets are private characters.
_SPELLINGS = _LIGATURES | {2: "-", 0xFFFE: "-"} | dict.fromkeys((0xF0A7, 0xF0B7, 0xF0D8), "•")


@dataclass(frozen=True, slots=True)
class Style:
    size: float
    angle: int
    """Of the baseline, in degrees anticlockwise."""
    bold: bool
    fixed_width: bool
    lightness: float
    """Of the ink, from 0 to 1. Transparent ink counts as light."""
    painted: bool


@dataclass(slots=True)
class Glyph:
    text: str
    left: float
    right: float
    baseline: float
    """These three are measured with the page turned so that the glyph is upright, and downwards."""
    box: Box
    style: Style
    after_space: bool
    """Whether the file has a space character before it. Many files have only gaps."""


def upright(x: float, y: float, angle: int) -> tuple[float, float]:
    if not angle:
        return x, -y
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cos + y * sin, x * sin - y * cos


def lightness(text_object: Any) -> float:
    mode = pdfium.FPDFTextObj_GetTextRenderMode(text_object)
    outlined = mode in (pdfium.FPDF_TEXTRENDERMODE_STROKE, pdfium.FPDF_TEXTRENDERMODE_STROKE_CLIP)
    get = pdfium.FPDFPageObj_GetStrokeColor if outlined else pdfium.FPDFPageObj_GetFillColor
    red, green, blue, alpha = channels = [ctypes.c_uint() for _ in range(4)]
    get(text_object, *channels)
    return 1 - (1 - (red.value + green.value + blue.value) / 765) * alpha.value / 255


def read(text: pypdfium2.PdfTextPage) -> list[Glyph]:
    glyphs: list[Glyph] = []
    page, fonts = text.raw, _Fonts()
    x, y, rect = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
    owner, origin, after_space = b"", (math.nan, math.nan), False
    for index in range(text.count_chars()):
        letter = _letter(pdfium.FPDFText_GetUnicode(page, index))
        if letter in " \t\r\n\xa0":
            after_space = after_space or not pdfium.FPDFText_IsGenerated(page, index)
            continue
        if not (text_object := pdfium.FPDFText_GetTextObject(page, index)):
            continue
        if owner != bytes(text_object):
            owner, origin = bytes(text_object), (math.nan, math.nan)
            font = pdfium.FPDFTextObj_GetFont(text_object)
            style, em = _style(page, index, text_object, fonts.name(font))
        pdfium.FPDFText_GetCharOrigin(page, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(page, index, rect)
        box = rect.left, rect.bottom, rect.right, rect.top
        if not math.isfinite(sum(box) + x.value + y.value):
            continue
        left, baseline = upright(x.value, y.value, style.angle)
        right = max(upright(*box[:2], style.angle)[0], upright(*box[2:], style.angle)[0])
        if origin == (x.value, y.value):
            # One glyph stands for several characters, as a ligature does.
            glyphs[-1].text += " " * after_space + letter
            glyphs[-1].right = right
        else:
            # The box takes in ink that overhangs the next glyph's place, as an italic f's does.
            advance = left + fonts.width(font, letter) * em
            if letter in "fjFTVWY" and right - 0.25 * em < advance < right:
                right = advance
            glyphs.append(Glyph(letter, left, right, baseline, box, style, after_space))
        origin, after_space = (x.value, y.value), False
    # A font with no map to Unicode gives nothing that can be read.
    return [] if sum(g.text == UNKNOWN for g in glyphs) * 3 > len(glyphs) else glyphs


def _letter(code: int) -> str:
    if code in _SPELLINGS:
        return _SPELLINGS[code]
    return chr(code) if 32 <= code <= 0x10FFFF or code in (9, 10, 13) else UNKNOWN


def _style(page: Any, index: int, text_object: Any, font_name: bytes) -> tuple[Style, float]:
    """The style of a text object, and the width of its em."""
    matrix, rect = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
    pdfium.FPDFText_GetMatrix(page, index, matrix)
    pdfium.FPDFText_GetLooseCharBox(page, index, rect)
    nominal = pdfium.FPDFText_GetFontSize(page, index)
    a, b, c, d = (
        value if math.isfinite(value := nominal * entry) else 0.0
        for entry in (matrix.a, matrix.b, matrix.c, matrix.d)
    )
    em = math.hypot(a, b)
    size = abs(a * d - b * c) / em if em else 0.0
    if min(rect.top - rect.bottom, rect.right - rect.left) > 4 * max(size, em):
        # A bitmap font has a scale of its own, which only its glyphs show.
        size = em = 10.0
    mode = pdfium.FPDFTextObj_GetTextRenderMode(text_object)
    style = Style(
        # Text that is squeezed flat is as hard to see as text that is small.
        size=round(min(size, 4 * em), 1),
        angle=round(math.degrees(math.atan2(b, a)) / 15) * 15 % 360,
        bold=bool(_BOLD.search(font_name)),
        fixed_width=bool(_FIXED_WIDTH.search(font_name)),
        lightness=lightness(text_object),
        painted=mode not in (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP),
    )
    return style, em


class _Fonts:
    """Remembers what PDFium says of one page's fonts."""

    def __init__(self) -> None:
        self._names: dict[bytes, bytes] = {}
        self._widths: dict[tuple[bytes, str], float] = {}

    def name(self, font: Any) -> bytes:
        if (key := bytes(font)) not in self._names:
            name = ctypes.create_string_buffer(256)
            pdfium.FPDFFont_GetBaseFontName(font, name, len(name))
            self._names[key] = name.value
        return self._names[key]

    def width(self, font: Any, letter: str) -> float:
        if (key := (bytes(font), letter)) not in self._widths:
            width = ctypes.c_float()
            pdfium.FPDFFont_GetGlyphWidth(font, ord(letter[0]), 1.0, width)
            self._widths[key] = width.value
        return self._widths[key]
