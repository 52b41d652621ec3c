"""Tells titles, headings, name blocks, captions and labels from prose, by their words alone.

Writers seldom give these a style, so the same test serves plain text and formatted documents.
"""

import re
from collections.abc import Sequence
from itertools import groupby

_MOST_WORDS = 14
_MOST_TITLE_WORDS = 25
_MOST_CAPTION_WORDS = 50
# More short lines than this in a row are verse, or prose with broken lines.
MOST_IN_A_ROW = 8

_MARKUP = " \t\n#*_"
_CAPTION = re.compile(
    r"(?i:fig(?:ure|\.)?|table|chart|exhibit|plate) ?(?:[A-Z]?\d[\d.]{0,6}[a-z]?|[IVX]{1,5})"
    r"(?:[.:]| --?) +[A-Z(\"]|(?:Photo(?:graph)?|Image|Illustration|Caption)(?: credit)?: "
)
_FIELD = re.compile(r"[A-Z][\w #]{1,20}: \S")
_ENDS_A_SENTENCE = re.compile(r"""[.!?;]["')\]]{0,3}(?: ?\[[^\]]{1,20}\])*$""")


def is_label(paragraph: str) -> bool:
    if len(paragraph) > 600:
        return False
    text = paragraph.strip(_MARKUP)
    words = text.split()
    if _CAPTION.match(text):
        return len(words) <= _MOST_CAPTION_WORDS
    lines = text.splitlines()
    if len(lines) > 1:
        return len(lines) <= MOST_IN_A_ROW and all(map(is_title, lines))
    if is_title(text):
        return True
    if not words or not _opens(text) or _ENDS_A_SENTENCE.search(text):
        return False
    # "Dear Anna," and "Method:" are labels. A longer line that ends so leads into what follows.
    return len(words) <= (4 if text.endswith((",", ":", "-")) else _MOST_WORDS)


def is_title(line: str) -> bool:
    """A line with a capital on each long word, or a field such as "Course: World history"."""
    text = line.strip(_MARKUP)
    words = text.split()
    if not 0 < len(words) <= _MOST_TITLE_WORDS or text[0].islower() or not any(map(_opens, words)):
        return False
    if _ENDS_A_SENTENCE.search(text):
        # A title may be a question, and a shouted sentence is no title.
        if not text.endswith("?") or len(words) < 4 or text.isupper():
            return False
    elif _FIELD.match(text) and len(words) <= 8:
        return True
    long = [word for word in words if len(word) > 3]
    # Any sentence opens with a capital, so "Bake it" needs more than that.
    several = len(words) == 1 or sum(map(_opens, words)) > 1
    return several and sum(word[0].islower() for word in long) * 5 <= len(long)


def _opens(word: str) -> bool:
    return word[0].isupper() or word[0].isdigit()


def find(paragraphs: Sequence[str]) -> list[bool]:
    """Whether each of these consecutive paragraphs is a label."""
    found: list[bool] = []
    for label, run in groupby(map(is_label, paragraphs)):
        count = len(list(run))
        # A title page has more lines than a heading, and stands before all prose.
        most = MOST_IN_A_ROW * (2 if not found and count < len(paragraphs) else 1)
        found += [label and count <= most] * count
    return found


def opening_lines(lines: Sequence[str]) -> int:
    """How many of a paragraph's first lines are a title or a name block set close above it."""
    for count, line in enumerate(lines[: MOST_IN_A_ROW + 1]):
        if not is_label(line):
            above = lines[:count]
            if not above or line.lstrip()[:1].islower():
                return 0
            # Wrapping fills a line, so one that stops well short was ended by its writer.
            share = 0.7 if all(map(is_title, above)) else 0.35
            return count if len(above[-1].strip()) < share * len(line) else 0
    return 0
