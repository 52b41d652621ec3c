"""One spelling for each character, so that encoding, typography and disguise cannot matter."""

import functools
import re
import unicodedata
from dataclasses import dataclass

from seamline.text.mapped import Mapped


@dataclass(frozen=True)
class Tampering:
    """Counts of what can be used to slip text past a detector."""

    lookalikes: int = 0
    invisibles: int = 0
    hidden_words: int = 0


_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e01ef]+"
)
_LINE_BREAK = re.compile("\r\n?|[\v\f\x85\u2028]")
_PARAGRAPH_BREAK = re.compile("\u2029")
_NOT_PLAIN = re.compile(r"[^\x20-\x7e\n\t]")
_COMBINED = re.compile(r"[^\W\d_][\u0300-\u036f]+")
# UTF-8 that was read as Windows-1252: an accented letter, a currency sign or a punctuation mark.
_MOJIBAKE = re.compile("[ÂÃ][\xa0-\xbf]|â€[\x9d\u0153\u02dc\u2122\u201c\u201d\xa6\xa2]")
_WORD = re.compile(r"[^\W\d_]+")
_FOREIGN_LETTER = re.compile(r"[^\W\d_\x00-\u024f]")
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
_NEIGHBOURHOOD = 40


def fold(text: Mapped) -> tuple[Mapped, Tampering]:
    """Return `text` in plain characters, and what was found in it that looks like a disguise."""
    text = text.sub(_MOJIBAKE, _undo_mojibake)
    invisibles = sum(len(m[0]) for m in _INVISIBLE.finditer(text.text) if _hides_in_a_word(m))
    text = text.sub(_INVISIBLE, "").sub(_LINE_BREAK, "\n").sub(_PARAGRAPH_BREAK, "\n\n")
    text = text.sub(_COMBINED, lambda m: unicodedata.normalize("NFC", m[0]))
    text = text.sub(_NOT_PLAIN, lambda m: _plain(m[0]))
    if not _FOREIGN_LETTER.search(text.text):
        return text, Tampering(0, invisibles)
    latin = text.sub(_WORD, _undisguise)
    lookalikes = sum(a != b for a, b in zip(text.text, latin.text, strict=True))
    return latin, Tampering(lookalikes, invisibles)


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


def _undisguise(match: re.Match[str]) -> str:
    word = match[0]
    if not _FOREIGN_LETTER.search(word):
        return word
    latin = word.translate(_lookalikes())
    if _FOREIGN_LETTER.search(latin):
        return word
    if _LATIN_LETTER.search(word):
        return latin
    # A word of look-alikes alone is a disguise among Latin words, and a real word among its own.
    around = match.string[max(match.start() - _NEIGHBOURHOOD, 0) : match.end() + _NEIGHBOURHOOD]
    foreign = _FOREIGN_LETTER.search(around.translate(_lookalikes()))
    return latin if _LATIN_LETTER.search(around) and not foreign else word


@functools.cache
def _lookalikes() -> dict[int, str]:
    from confusable_homoglyphs.confusables import confusables_data

    table: dict[int, str] = {}
    for letter in "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ":
        for glyph in confusables_data.get(letter, []):
            # Small Greek letters other than omicron are everyday notation in science.
            notation = glyph["n"].startswith("GREEK SMALL") and "OMICRON" not in glyph["n"]
            if len(glyph["c"]) == 1 and _FOREIGN_LETTER.match(glyph["c"]) and not notation:
                # Unicode files the twins of capital I under small l.
                table[ord(glyph["c"])] = "I" if letter == "l" and glyph["c"].isupper() else letter
    return table
