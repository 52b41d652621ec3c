"""Undoes disguises made of gaps: blanks in place of spaces, and narrow spaces inside words."""

import re

from seamline.text.lexicon import is_word
from seamline.text.lookalikes import as_latin
from seamline.text.mapped import Mapped

# Hangul fillers, the empty Braille cell and the null notehead look like spaces, and are none.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0\U0001d159"
_SPACES = "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
_LATIN_LETTER = re.compile("[A-Za-z]")
# Typesetters put a few odd spaces between words, and many around numbers and punctuation.
_MOST_HONEST_SPACES = 20


def undo(text: Mapped) -> tuple[Mapped, int]:
    """Return `text` with its words whole and apart, and how many gaps were disguises."""
    count = 0
    for gap in _BLANKS + _SPACES:
        if gap not in text.text:
            continue
        if _splits_words(text.text, gap):
            before = len(text.text)
            text = text.sub(re.compile(rf"(?<=[\w'\u2019-]){gap}++(?=[\w'\u2019-])"), "")
            count += before - len(text.text)
        elif gap in _BLANKS:
            count += len(re.findall(rf"[A-Za-z][^\w\s]?{gap}|(?<=\S){gap}(?=[A-Za-z])", text.text))
            text = text.sub(re.compile(gap), " ")
        else:
            between = len(re.findall(rf"(?<=[a-z]{{2}}){gap}(?=[a-z]{{2}})", text.text))
            count += between if between > _MOST_HONEST_SPACES else 0
    return text.sub(re.compile(f"[{_BLANKS}]+"), ""), count


def _splits_words(text: str, gap: str) -> bool:
    """Whether this character is more often inside an English word than between two."""
    piece = rf"[^\W_{_BLANKS}]"
    inside = between = 0
    for run in re.findall(rf"(?<!{piece}){piece}++(?:{gap}++{piece}++)++", text):
        pieces = run.replace(gap, " ").split()
        if not _LATIN_LETTER.search(run) or any(map(str.isdigit, pieces)):
            continue
        whole, apart = _reads_as_word("".join(pieces)), all(map(_reads_as_word, pieces))
        # Units are short: "m s" is not "ms".
        if whole and not apart and (gap in _BLANKS or len("".join(pieces)) > 3):
            inside += len(pieces) - 1
        elif not whole:
            between += sum(len(p) > 1 and _reads_as_word(p) for p in pieces[1:])
    return inside > between


def _reads_as_word(piece: str) -> bool:
    return is_word(piece) or is_word(as_latin(piece))
