"""Puts Latin letters back where characters that look like them stand in English words."""

import functools
import re

from seamline.text.lexicon import is_word
from seamline.text.mapped import Mapped

_LETTERS = re.compile(r"[^\W\d_]+")
_FOREIGN_LETTER = re.compile(r"[^\W\d_\x00-\u024f]")
_LATIN_LETTER = re.compile("[A-Za-z]")
_GREEK = re.compile("[\u0370-\u03ff]+")
_NEIGHBOURHOOD = 40

# These have honest uses among Latin letters: in science, part numbers and Roman numerals.
_AMBIGUOUS = dict(
    zip(
        "01I\u03b1\u03b3\u03b5\u03b7\u03b9\u03ba\u03bc\u03bd\u03c1\u03c2\u03c3\u03c4\u03c5\u03c7\u03c9",
        "ollayenikuvpcotuxw",
        strict=True,
    )
)
_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
_SUSPECT = re.compile(r"[a-z][01I\u03b1-\u03c9]|[01\u03b1-\u03c9][a-z]")
_SPELLED = re.compile(r"[A-Za-z][a-z]*(?:'[a-z]+)?")
_ROMAN = re.compile("[IVXLC]+[a-z]?")
_CAPITAL_FIRST = re.compile("[A-Z]'?(?:II|11|00?)")
# Fewer words than this can be typing slips or names such as "mode1".
_FEWEST_DISGUISED = 3


def undo(text: Mapped) -> tuple[Mapped, int]:
    """Return `text` with its letters restored, and how many they were."""
    latin = _without_ambiguous(_without_foreign(text))
    if latin is text:
        return text, 0
    return latin, sum(a != b for a, b in zip(text.text, latin.text, strict=True))


def as_latin(word: str) -> str:
    """What `word` would be if every character that can be a disguise were one."""
    latin = word if word.isascii() else word.translate(_twins())
    return "".join(_AMBIGUOUS.get(c, c) for c in latin)


def _without_foreign(text: Mapped) -> Mapped:
    if not _FOREIGN_LETTER.search(text.text):
        return text
    mixed = text.sub(_LETTERS, _mixed_word)
    disguised = mixed.text != text.text

    def whole_word(match: re.Match[str]) -> str:
        word = match[0]
        # Greek capitals name societies and variables.
        if word.isascii() or (_GREEK.fullmatch(word) and not disguised):
            return word
        latin = word.translate(_twins())
        return latin if latin.isascii() and _among_latin(match, _twins()) else word

    return mixed.sub(_LETTERS, whole_word)


def _mixed_word(match: re.Match[str]) -> str:
    word = match[0]
    if word.isascii() or not _LATIN_LETTER.search(word):
        return word
    latin = word.translate(_twins())
    return word if _FOREIGN_LETTER.search(latin) else latin


def _among_latin(match: re.Match[str], table: dict[int, str]) -> bool:
    """A word of look-alikes alone is a disguise among Latin words, and real among its own."""
    around = match.string[max(match.start() - _NEIGHBOURHOOD, 0) : match.end() + _NEIGHBOURHOOD]
    foreign = _FOREIGN_LETTER.search(around.translate(table))
    return bool(_LATIN_LETTER.search(around)) and not foreign


def _without_ambiguous(text: Mapped) -> Mapped:
    """Only the characters that several words show to be disguises are restored."""
    if not _SUSPECT.search(text.text):
        return text
    suspects = [word for word in set(_TOKEN.findall(text.text)) if _SUSPECT.search(word)]
    shaped = [w for w in suspects if len(w) > 3 and not w[0].isupper() and as_latin(w).islower()]
    if len(shaped) < _FEWEST_DISGUISED:
        return text
    proof = [word for word in shaped if is_word(as_latin(word)) and not is_word(word)]
    if len(proof) < _FEWEST_DISGUISED:
        return text
    table = {ord(c): _AMBIGUOUS[c] for c in set("".join(proof)) if c in _AMBIGUOUS}
    if not text.text.isascii():
        table |= _twins()
    return text.sub(_TOKEN, lambda match: _restored(match, table))


def _restored(match: re.Match[str], table: dict[int, str]) -> str:
    word = match[0]
    latin = word.translate(table)
    if latin == word or word.isdigit() or _ROMAN.fullmatch(word) or is_word(word):
        return word
    if not _LATIN_LETTER.search(word) and not _among_latin(match, table):
        return word
    spellings = [latin]
    if word[0] == "I":
        spellings.append("I" + latin[1:])
    if word.isascii() and word.isupper():
        capitals = word.replace("0", "O") if ord("0") in table else word
        if sum(map(str.isalpha, word)) > 1 and is_word(capitals):
            return capitals
        # "A1" and "AI" are names, though "AII" and "T0" are not.
        if not _CAPITAL_FIRST.fullmatch(word):
            return word
    for spelling in spellings:
        if _SPELLED.fullmatch(spelling) and is_word(spelling.removesuffix("'s")):
            return spelling
    # A name or a rare word. Notation has its digit or Greek letter at an end.
    inner = word[0] + latin[1:]
    small = sum(c.islower() for c in word) > 3 and latin[-1] == word[-1]
    compound = word[0].isupper() and "I" in word[1:]
    return inner if small and not compound and _SPELLED.fullmatch(inner) else word


@functools.cache
def _twins() -> dict[int, str]:
    """Letters of other scripts that have no honest use in a Latin word."""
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
