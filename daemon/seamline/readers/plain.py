"""Reads plain text and Markdown."""

from seamline import limits
from seamline.readers.contents import Contents
from seamline.readers.decoding import decode


def read(data: bytes) -> Contents:
    # No encoding spends more than four bytes on a character, or on its byte order mark.
    limits.require_within_limit(len(data) // 4 - 1)
    return Contents(decode(data))
