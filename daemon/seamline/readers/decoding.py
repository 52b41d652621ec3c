"""Turns bytes into text."""

from seamline.errors import SeamlineError

# Among all the code pages, a text with one accent has too little to choose by.
_ENCODINGS = [
    "utf_8",
    "utf_16",
    "utf_16_le",
    "utf_16_be",
    "utf_32",
    "utf_32_le",
    "utf_32_be",
    "cp1252",
]


def decode(data: bytes) -> str:
    import charset_normalizer

    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None or "\0" in str(match):
        raise SeamlineError(
            "bad_file",
            "It is not text in UTF-8, UTF-16 or Windows-1252, or it holds NUL characters.",
        )
    return str(match)
