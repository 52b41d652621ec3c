"""Lists what is drawn on a page, with the contents of its forms."""

import ctypes
import math
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from seamline.readers.pdf_glyphs import Box


@dataclass
class Objects:
    texts: list[Any] = field(default_factory=list)
    drawings: list[tuple[Any, Box]] = field(default_factory=list)
    """All that is not text."""
    images: list[Box] = field(default_factory=list)
    image_pixels: int = 0
    path_segments: int = 0

    @property
    def dots(self) -> list[Box]:
        """What may be bullets, which a browser draws as shapes."""
        sized = ((box, box[2] - box[0], box[3] - box[1]) for _, box in self.drawings)
        return [box for box, width, height in sized if 2 < width < 8 and abs(width - height) < 1]


def read(page: pypdfium2.PdfPage) -> Objects:
    found = Objects()
    count = pdfium.FPDFPage_CountObjects(page)
    waiting = [(pdfium.FPDFPage_GetObject(page, i), pypdfium2.PdfMatrix()) for i in range(count)]
    edges, matrix = [ctypes.c_float() for _ in range(4)], pdfium.FS_MATRIX()
    width, height = ctypes.c_uint(), ctypes.c_uint()
    while waiting:
        each, outer = waiting.pop()
        kind = pdfium.FPDFPageObj_GetType(each)
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            found.texts.append(each)
        elif kind == pdfium.FPDF_PAGEOBJ_FORM:
            pdfium.FPDFPageObj_GetMatrix(each, matrix)
            inner = pypdfium2.PdfMatrix.from_raw(matrix).multiply(outer)
            count = pdfium.FPDFFormObj_CountObjects(each)
            waiting += [(pdfium.FPDFFormObj_GetObject(each, i), inner) for i in range(count)]
        elif pdfium.FPDFPageObj_GetBounds(each, *edges):
            box = outer.on_rect(*(edge.value for edge in edges))
            if not math.isfinite(sum(box)):
                continue
            found.drawings.append((each, box))
            if kind == pdfium.FPDF_PAGEOBJ_PATH:
                found.path_segments += pdfium.FPDFPath_CountSegments(each)
            elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                pdfium.FPDFImageObj_GetImagePixelSize(each, width, height)
                found.images.append(box)
                found.image_pixels += width.value * height.value
    return found
