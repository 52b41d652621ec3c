"""Turns bytes into text."""

from seamline.errors import SeamlineError

# Among all the code pages, a text with one accent has too little to choose by.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NOT_TEXT = "It is not text in UTF-8, UTF-16 or Windows-1252, or it holds NUL characters."
# The byte order mark of a damaged UTF-8 file, as Windows-1252 reads it.
_MISREAD_MARK = "\xef\xbb\xbf"


def encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return (found["encoding"] or "utf-8").lower()


def decode(data: bytes) -> str:
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        raise SeamlineError("bad_file", _NOT_TEXT) from error
    if "\0" in text or text.startswith(_MISREAD_MARK):
        raise SeamlineError("bad_file", _NOT_TEXT)
    return text
