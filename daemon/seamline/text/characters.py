"""One spelling for each character, so that encoding, typography and disguise cannot matter."""

import functools
import re
import unicodedata
from dataclasses import dataclass

from seamline.text import gaps, lookalikes
from seamline.text.mapped import Mapped


@dataclass(frozen=True)
class Tampering:
    """Counts of what can be used to slip text past a detector."""

    lookalikes: int = 0
    invisibles: int = 0
    hidden_words: int = 0


_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]+"
)
_LINE_BREAK = re.compile("\r\n?|[\v\f\x85\u2028]")
_PARAGRAPH_BREAK = re.compile("\u2029")
_NOT_PLAIN = re.compile(r"[^\x20-\x7e\n\t]")
_COMBINED = re.compile(r"[^\W\d_][\u0300-\u036f]+")
# No writing stacks more marks than these, and sorting them for NFC takes quadratic time.
_STACKED = re.compile(r"(?<=[\u0300-\u036f]{8})[\u0300-\u036f]+")
# UTF-8 that was read as Windows-1252: an accented letter, a currency sign or a punctuation mark.
_MOJIBAKE = re.compile("[ÂÃ][\xa0-\xbf]|â€[\x9d\u0153\u02dc\u2122\u201c\u201d\xa6\xa2]")
_LATIN_LETTER = re.compile("[A-Za-z]")
_TYPOGRAPHY = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\u00b4", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys("\u2014\u2015", "--"),
    **dict.fromkeys("\u2022\u2023\u2043\u25aa\u25cf\u25e6\uf0b7", "*"),
    # Superscript digits are nearly always footnote marks.
    **dict.fromkeys("\u2070\u00b9\u00b2\u00b3\u2074\u2075\u2076\u2077\u2078\u2079", ""),
    "\u2044": "/",
}


def fold(text: Mapped) -> tuple[Mapped, Tampering]:
    """Return `text` in plain characters, and what was found in it that looks like a disguise."""
    text = text.sub(_MOJIBAKE, _undo_mojibake)
    invisibles = sum(len(m[0]) for m in _INVISIBLE.finditer(text.text) if _hides_in_a_word(m))
    text = text.sub(_INVISIBLE, "").sub(_LINE_BREAK, "\n").sub(_PARAGRAPH_BREAK, "\n\n")
    text = text.sub(_STACKED, "").sub(_COMBINED, lambda m: unicodedata.normalize("NFC", m[0]))
    text, blanks = gaps.undo(text)
    text, letters = lookalikes.undo(text.sub(_NOT_PLAIN, lambda m: _plain(m[0])))
    return text, Tampering(letters, invisibles + blanks)


def _undo_mojibake(match: re.Match[str]) -> str:
    raw = b"".join(c.encode("latin-1" if c < "\u0100" else "cp1252") for c in match[0])
    return raw.decode()


def _hides_in_a_word(match: re.Match[str]) -> bool:
    # Byte order marks, emoji joiners and the joiners of other scripts are not among Latin letters.
    before = match.string[max(match.start() - 1, 0) : match.start()]
    after = match.string[match.end() : match.end() + 1]
    return (before.isalpha() or before == " ") and bool(_LATIN_LETTER.search(before + after))


@functools.lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _TYPOGRAPHY:
        return _TYPOGRAPHY[character]
    if character.isspace():
        return " "
    # Emoji and other pictures, control codes, lone surrogates and unassigned code points.
    category = unicodedata.category(character)
    if category[0] == "C" or (category in ("So", "Sk", "Me") and character != "°"):
        return ""
    plain = unicodedata.normalize("NFKC", character)
    # A few signs stand for whole phrases, and would make the text many times its length.
    return "".join(_TYPOGRAPHY.get(c, c) for c in plain) if len(plain) <= 4 else character
