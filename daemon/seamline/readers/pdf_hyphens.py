"""Joins a paragraph's lines, and mends the words that were hyphenated at their ends."""

import functools
import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from seamline.readers.pdf_paragraphs import Paragraph

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_HEAD = re.compile(r"([^\W\d_]+)[-\u2010]$")
_TAIL = re.compile(r"[^\W\d_]+")
# A dash with no space before it has none after it.
_JOINS = re.compile(r"\S[-\u2010\u2013\u2014]$|://\S*[/_=]$")


@functools.cache
def _english() -> frozenset[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(language="en"))


class Joiner:
    def __init__(self, lines: Iterable[str]) -> None:
        self._words = Counter(word for line in lines for word in _WORD.findall(line.lower()))

    def join(self, paragraph: Paragraph) -> tuple[str, list[int]]:
        """Its text, and the offsets at which it runs on to a new page."""
        parts: list[str] = []
        turns: list[int] = []
        length = 0
        for above, line in pairwise(paragraph.lines):
            as_set = paragraph.role in ("code", "table")
            parts.append(above.text + "\n" if as_set else self._ended(above.text, line.text))
            length += len(parts[-1])
            turns += [length] * (line.page - above.page)
        return "".join([*parts, paragraph.lines[-1].text]), turns

    def _ended(self, line: str, following: str) -> str:
        if line.endswith("\xad"):
            return line[:-1]
        head, tail = _HEAD.search(line[-40:]), _TAIL.match(following)
        if head and tail:
            if self._is_one_word(head[1], tail[0]):
                return line[:-1]
            # As in "short- and long-term".
            return line + " " if following.startswith(("and ", "or ")) else line
        closed_dash = following[0] == "\u2014" and following[1:2] != " "
        return line if _JOINS.search(line[-200:]) or closed_dash else line + " "

    def _is_one_word(self, head: str, tail: str) -> bool:
        """The document's own spelling decides, and then the dictionary's."""
        if tail[0].isupper() and not head.isupper():
            return False
        head, tail = head.lower(), tail.lower()
        if f"{head}-{tail}" in self._words:
            return False
        if head + tail in self._words or head + tail in _english():
            return True
        # A name is a word if it is used elsewhere too.
        named = len(head) > 4 and self._words[head] > 1
        return not ((named or head in _english()) and tail in _english())
