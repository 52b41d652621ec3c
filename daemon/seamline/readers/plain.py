"""Reads plain text and Markdown."""

from seamline.readers.contents import Contents
from seamline.readers.decoding import decode


def read(data: bytes) -> Contents:
    return Contents(decode(data))
