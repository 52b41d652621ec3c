"""Finds the glyphs that a reader cannot see.

The page is drawn with its text and without, and a word that changes no pixel is hidden. That one
test covers white on white, black on black, transparent, covered, clipped and off the page.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from seamline.readers.pdf_glyphs import Box, Glyph, lightness
from seamline.readers.pdf_objects import Objects

_SMALLEST_POINTS, _TITLE_POINTS = 4, 16
_A4_WIDTH = 595
_LONG_SIDE_PIXELS = 900
_FAINTEST = 20
"""The change in a colour channel, of 255, that a reader notices."""
# Past these, drawing the pictures could take minutes.
_MOST_DRAWINGS, _MOST_PAGE_AREAS, _MOST_IMAGE_PIXELS = 20_000, 100, 40_000_000
_MOST_SEGMENTS = 50_000
# A scanner or an archive stamps a line or two of real text on a scan.
_MOST_STAMPED_GLYPHS = 300


class _Canvas:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page
        self._left, bottom, right, self._top = page.get_bbox()
        width, height = max(right - self._left, 1), max(self._top - bottom, 1)
        self._scale = min(max(_LONG_SIDE_PIXELS / max(width, height), 1), 3000 / max(width, height))
        self.shape = math.ceil(height * self._scale), math.ceil(width * self._scale)
        self.smallest = _SMALLEST_POINTS * min(1, max(width, height) / _A4_WIDTH)

    def draw(self) -> NDArray[np.uint8]:
        bitmap = self._page.render(self._scale, draw_annots=False, may_draw_forms=False)
        pixels: NDArray[np.uint8] = bitmap.to_numpy()[..., :3].copy()
        bitmap.close()
        return pixels

    def area(self, box: Box) -> tuple[slice, slice]:
        left, right = (max(0, (x - self._left) * self._scale) for x in box[::2])
        bottom, top = (max(0, (self._top - y) * self._scale) for y in box[1::2])
        return slice(int(top), math.ceil(bottom)), slice(int(left), math.ceil(right))

    def mask(self, boxes: Sequence[Box]) -> NDArray[np.bool_]:
        mask = np.zeros(self.shape, bool)
        for box in boxes:
            mask[self.area(box)] = True
        return mask


def find_hidden(page: pypdfium2.PdfPage, objects: Objects, glyphs: Sequence[Glyph]) -> list[bool]:
    """Whether each glyph is hidden. This switches off the page's objects."""
    if not glyphs:
        return []
    canvas, words = _Canvas(page), list(_words(glyphs))
    boxes = [_around([glyph.box for glyph in word]) for word in words]
    pictured = canvas.mask(objects.images[:_MOST_DRAWINGS])
    on_image = [bool(pictured[canvas.area(box)].any()) for box in boxes]

    def text_layer(seen: Sequence[bool]) -> list[bool]:
        """Which words are what text recognition left over or under a scan, if the page is one."""
        layer = [
            image and not shown and (not word[0].style.painted or word[0].style.lightness < 0.5)
            for word, image, shown in zip(words, on_image, seen, strict=True)
        ]
        stamped = sum(len(word) for word, shown in zip(words, seen, strict=True) if shown)
        recognised = sum(len(word) for word, held in zip(words, layer, strict=True) if held)
        full_page = pictured.mean() > 0.5 and stamped < _MOST_STAMPED_GLYPHS
        scanned = stamped < recognised / 4 if not full_page else stamped < 4 * recognised
        return layer if scanned else [False] * len(words)

    seen = [word[0].style.painted for word in words]
    # The usual scan is known without decoding its image.
    if not any(layer := text_layer(seen)):
        seen = _seen(canvas, objects, words, boxes)
        layer = text_layer(seen)
    return [
        not held and (not shown or word[0].style.size < canvas.smallest)
        for word, shown, held in zip(words, seen, layer, strict=True)
        for _ in word
    ]


def _words(glyphs: Sequence[Glyph]) -> Iterator[Sequence[Glyph]]:
    """Runs in one style. A full stop alone may be too faint to measure."""
    start = 0
    for end, glyph in enumerate(glyphs[1:], 1):
        last = glyphs[end - 1]
        near = abs(glyph.left - last.right) + abs(glyph.baseline - last.baseline)
        spaced = (glyph.after_space or near > 0.2 * glyph.style.size) and glyph.text.isalnum()
        if spaced or near > glyph.style.size or glyph.style != last.style:
            yield glyphs[start:end]
            start = end
    yield glyphs[start:]


def _around(boxes: Sequence[Box]) -> Box:
    left, bottom, right, top = zip(*boxes, strict=True)
    return min(left), min(bottom), max(right), max(top)


def _shade(ink: float) -> int:
    """Each shade is drawn alone, so that a white letter gets no ink from its black neighbours."""
    return (ink > 0.3) + (ink > 0.85)


def _seen(
    canvas: _Canvas, objects: Objects, words: Sequence[Sequence[Glyph]], boxes: Sequence[Box]
) -> list[bool]:
    undrawn = canvas.mask([])
    if _too_heavy(canvas, objects):
        # Text among drawings that are left out has the benefit of the doubt.
        undrawn = canvas.mask([_around([box for _, box in objects.drawings])])
        _switch([drawing for drawing, _ in objects.drawings], False)
    shades: dict[int, list[Any]] = defaultdict(list)
    for text in objects.texts:
        shades[_shade(lightness(text))].append(text)
    _switch(objects.texts, False)
    backdrop = canvas.draw() if objects.drawings else np.full((1, 1, 3), 255, np.uint8)
    inked = {}
    for shade, texts in shades.items():
        _switch(texts, True)
        drawn = canvas.draw()
        changed = (np.maximum(drawn, backdrop) - np.minimum(drawn, backdrop)) > _FAINTEST
        inked[shade] = changed[..., 0] | changed[..., 1] | changed[..., 2] | undrawn
        _switch(texts, False)
    seen = []
    for word, box in zip(words, boxes, strict=True):
        shade = _shade(word[0].style.lightness)
        pixels = inked.get(shade, undrawn)[canvas.area(box)]
        # This computer may lack a font for other scripts and for symbols.
        doubtful = shade < 2 and not any(g.text.isascii() and g.text.isalnum() for g in word)
        if word[0].style.painted and (pixels.any() or (doubtful and pixels.size)):
            seen.append(True)
        else:
            # A title with an effect is a picture, with its letters laid over it unseen.
            large = (
                word[0].style.size >= _TITLE_POINTS and pixels.size > 0 and bool(objects.drawings)
            )
            seen.append(large and np.ptp(backdrop[canvas.area(box)], axis=(0, 1)).max() > 100)
    return seen


def _too_heavy(canvas: _Canvas, objects: Objects) -> bool:
    if len(objects.drawings) > _MOST_DRAWINGS or objects.image_pixels > _MOST_IMAGE_PIXELS:
        return True
    if objects.path_segments > _MOST_SEGMENTS:
        return True
    page = canvas.mask([])
    return (
        sum(page[canvas.area(b)].size for _, b in objects.drawings) > _MOST_PAGE_AREAS * page.size
    )


def _switch(objects: Sequence[Any], on: bool) -> None:
    for each in objects:
        pdfium.FPDFPageObj_SetIsActive(each, on)
