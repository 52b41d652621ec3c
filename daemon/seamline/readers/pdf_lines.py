"""Sets a page's glyphs into lines, and finds the spaces between words."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from statistics import median, median_low

from seamline.readers.contents import Role
from seamline.readers.pdf_glyphs import Box, Glyph, upright

# These are in ems.
GUTTER = 0.7
_SPACE, _WIDEST_KERN, _TIGHTEST_SPACE, _NO_GAP = 0.19, 0.09, 0.05, 0.02

_MOST_LABEL_WORDS, _MOST_BULLETS = 25, 100
_NOTE_MARK = re.compile(r"[\d,*†‡\u2013-]+")
_TAKES_A_NOTE = re.compile(r"(?:[^\W\d]{3}|[.,;:!?\"'\u201d\u2019])$")
# TeX draws an accent as a glyph of its own, before its letter.
_ACCENTS = {"\xb4": "\u0301", "`": "\u0300", "\xa8": "\u0308", "\u02c6": "\u0302"}
_ACCENTS |= {"\u02dc": "\u0303", "\xb8": "\u0327", "\u02c7": "\u030c"}


@dataclass(frozen=True, slots=True)
class Line:
    """Text on one baseline. Until columns are found, it ends at any gap as wide as a gutter."""

    text: str
    page: int
    left: float = 0
    right: float = 0
    baseline: float = 0
    size: float = 0
    bold: bool = False
    fixed_width: bool = False
    noted: bool = False
    """Whether it opened with a raised mark, as a footnote does."""
    cells: int = 1

    @property
    def width(self) -> float:
        return self.right - self.left


@dataclass
class Page:
    number: int
    top: float = 0
    bottom: float = 0
    lines: list[Line] = field(default_factory=list)
    apart: list[tuple[Line, Role]] = field(default_factory=list)
    """Text that is no part of the flow: hidden, or at an angle to the rest."""


def body_size(lines: Iterable[Line]) -> float:
    """The size of most of the text."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def rows(lines: Iterable[Line]) -> list[list[Line]]:
    """From top to bottom, and each from left to right."""
    found: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if found and line.baseline - found[-1][0].baseline < 0.5 * line.size:
            found[-1].append(line)
        else:
            found.append([line])
    return [sorted(row, key=lambda line: line.left) for row in found]


def arrange(
    number: int, box: Box, glyphs: Sequence[Glyph], hidden: Sequence[bool], dots: Sequence[Box]
) -> Page:
    by_angle: dict[int, list[Glyph]] = defaultdict(list)
    unseen: list[str] = []
    for is_hidden, run in groupby(zip(glyphs, hidden, strict=True), key=lambda pair: pair[1]):
        if is_hidden:
            unseen += [_text(part, number).text for part in _runs(glyph for glyph, _ in run)]
        else:
            for glyph, _ in run:
                by_angle[glyph.style.angle].append(glyph)
    page = Page(number)
    for rank, angle in enumerate(sorted(by_angle, key=lambda angle: -len(by_angle[angle]))):
        if rank == 0:
            page.top, page.bottom = sorted(upright(*at, angle)[1] for at in (box[:2], box[2:]))
            marks = [upright(dot[2], (dot[1] + dot[3]) / 2, angle) for dot in dots[:_MOST_BULLETS]]
            page.lines = [_with_bullet(line, marks) for line in _lines(by_angle[angle], number)]
        else:
            text = " ".join(_text(run, number).text for run in _runs(by_angle[angle]))
            label = len(text.split()) <= _MOST_LABEL_WORDS
            page.apart.append((Line(text, number), "heading" if label else "prose"))
    if unseen:
        page.apart.append((Line(" ".join(unseen), number), "hidden"))
    return page


def _with_bullet(line: Line, marks: Sequence[tuple[float, float]]) -> Line:
    for x, y in marks:
        if 0 < line.left - x < 1.5 * line.size and 0 < line.baseline - y < 0.6 * line.size:
            return replace(line, text=f"• {line.text}")
    return line


def _runs(glyphs: Iterable[Glyph]) -> list[list[Glyph]]:
    """Glyphs that are drawn one after another along a line."""
    runs: list[list[Glyph]] = []
    for glyph in glyphs:
        if runs and _follows(runs[-1][-1], glyph):
            runs[-1].append(glyph)
        else:
            runs.append([glyph])
    return runs


def _follows(last: Glyph, glyph: Glyph) -> bool:
    smaller, size = sorted((last.style.size, glyph.style.size))
    level = abs(glyph.baseline - last.baseline) <= min(0.6 * size, smaller)
    return level and last.left - 0.5 * size <= glyph.left <= last.right + GUTTER * size


def _lines(glyphs: Sequence[Glyph], page: int) -> list[Line]:
    """The order of drawing is only a hint, so runs that touch are joined whatever it is."""
    levels: list[tuple[float, list[list[Glyph]]]] = []
    placed = [(median_low(g.baseline for g in run), run) for run in _runs(glyphs)]
    for baseline, run in sorted(placed, key=lambda pair: pair[0]):
        if not levels or baseline - levels[-1][0] > 0.25 * run[0].style.size:
            levels.append((baseline, []))
        levels[-1][1].append(run)
    joined: list[list[Glyph]] = []
    for _, level in levels:
        joined += _runs(_once(sorted((g for run in level for g in run), key=lambda g: g.left)))
    spaced = sum(glyph.after_space for glyph in glyphs) * 12 > len(glyphs)
    lines = [_text(run, page, spaced) for run in joined]
    size = body_size(lines)
    if sum(not glyph.style.painted for glyph in glyphs) * 2 > len(glyphs):
        # Text recognition only estimates each line's size.
        lines = [replace(each, size=size) if each.size < 1.4 * size else each for each in lines]
    return _with_drop_caps([line for line in lines if line.text], size)


def _once(glyphs: Sequence[Glyph]) -> Iterator[Glyph]:
    """Bold type and shadows may be made by drawing a glyph again, a little to one side."""
    yield glyphs[0]
    for last, glyph in pairwise(glyphs):
        if glyph.text != last.text or glyph.left - last.left > 0.3 * (last.right - last.left):
            yield glyph


def _with_drop_caps(lines: list[Line], size: float) -> list[Line]:
    capitals = [c for c in lines if len(c.text) == 1 and c.text.isupper() and c.size > 1.8 * size]
    for capital in capitals[:10]:
        beside = [
            line
            for line in lines
            if abs(line.left - capital.right) < size < len(line.text)
            and -size < capital.baseline - line.baseline < 0.8 * capital.size
        ]
        if beside:
            first = min(beside, key=lambda line: line.baseline)
            lines = [line for line in lines if line is not capital and line not in beside]
            for line in beside:
                text = capital.text + line.text if line is first else line.text
                lines.append(replace(line, text=text, left=capital.left))
    return lines


def _text(run: Sequence[Glyph], page: int, page_has_spaces: bool = True) -> Line:
    size = median_low(glyph.style.size for glyph in run)
    baseline = median_low(glyph.baseline for glyph in run)
    spaces = [False, *_spaces(run, size or 1, page_has_spaces)]

    def is_raised(pair: tuple[Glyph, bool]) -> bool:
        return pair[0].style.size < 0.9 * size and pair[0].baseline < baseline - 0.15 * size

    text, noted = "", False
    for raised, group in groupby(zip(run, spaces, strict=True), key=is_raised):
        part = "".join(" " * space + glyph.text for glyph, space in group)
        if raised and _NOTE_MARK.fullmatch(part) and (not text or _TAKES_A_NOTE.search(text[-3:])):
            noted = noted or not text
        else:
            text += part
    for accent, letter in pairwise(run):
        if accent.text in _ACCENTS and letter.left < (accent.left + accent.right) / 2:
            marked = letter.text.replace("\u0131", "i") + _ACCENTS[accent.text]
            text = text.replace(accent.text + letter.text, unicodedata.normalize("NFC", marked), 1)
    return Line(
        # PDFium gives a character beyond 16 bits as two halves.
        text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip(),
        page,
        left=run[0].left,
        right=max(glyph.right for glyph in run),
        baseline=baseline,
        size=size,
        bold=sum(glyph.style.bold for glyph in run) > 0.9 * len(run),
        fixed_width=all(glyph.style.fixed_width for glyph in run),
        noted=noted,
    )


def _spaces(run: Sequence[Glyph], size: float, page_has_spaces: bool) -> list[bool]:
    """Whether a space comes before each glyph after the first.

    One line's gap between words may be narrower than another's gap inside a word, so each line
    is measured against itself.
    """
    gaps = [(glyph.left - last.right) / size for last, glyph in pairwise(run)]
    tracking = sorted(gaps)[len(gaps) // 3] if gaps else 0
    typed = sum(glyph.after_space for glyph in run[1:])
    spread = page_has_spaces and not typed and _SPACE < tracking < 2 * _SPACE
    if not spread and (len(gaps) < 4 or (tracking > _SPACE and max(gaps) < tracking + _SPACE)):
        # These are single letters or digits, and not a word with its letters spread.
        tracking = 0
    gaps = [gap - tracking for gap in gaps]
    wide = [gap for gap in gaps if gap > _TIGHTEST_SPACE]
    least = _SPACE
    if wide and typed * 4 < len(wide) and (len(wide) > 2 or not page_has_spaces):
        # In a line of one word, the widest gap is only kerning.
        least = min(_SPACE, max(0.65 * median(wide), _WIDEST_KERN * (len(wide) < 3)))
    return [
        gap > least or (glyph.after_space and (abs(gap) > _NO_GAP or not glyph.style.painted))
        for glyph, gap in zip(run[1:], gaps, strict=True)
    ]
