"""Turns bytes into text."""

from seamline.errors import SeamlineError

# Among all the code pages, a text with one accent has too little to choose by.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def decode(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, no_match_encoding=None
    )
    if found["encoding"] is None or "\0" in (text := data.decode(found["encoding"])):
        raise SeamlineError(
            "bad_file",
            "It is not text in UTF-8, UTF-16 or Windows-1252, or it holds NUL characters.",
        )
    return text
