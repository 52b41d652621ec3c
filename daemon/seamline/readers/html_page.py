"""A parsed page: its paragraphs in order, and the boxes that they lie in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate

from seamline.readers.contents import Role

_WORD_OF_A_NAME = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Such a class tells of the element's state or topic, as "has-sidebar" and "tag-cookies" do.
_MODIFIER = re.compile(r"(?:^|[-_])(?:has|no|with|without|is|tag|category|tone|topic)[-_]")
_ENDS_A_SENTENCE = re.compile(r"""[.!?\u2026]["'\u201d\u2019)\]]*$""")


@dataclass(eq=False, slots=True)
class Box:
    """A block element. It holds the page's paragraphs `[start, end)`."""

    tag: str
    attributes: dict[str, str]
    parent: "Box | None" = field(repr=False)
    start: int
    end: int = 0

    @property
    def role(self) -> str:
        return self.attributes.get("role", "")

    @property
    def kind(self) -> tuple[str, str]:
        return self.tag, self.attributes.get("class", "")

    @property
    def is_article(self) -> bool:
        return self.tag == "article" or self.role == "article"

    @property
    def is_main(self) -> bool:
        return self.tag == "main" or self.role == "main"

    @property
    def names(self) -> str:
        """The words of its classes and id, in small letters and with spaces between."""
        get = self.attributes.get
        names = [name for name in get("class", "").split() if not _MODIFIER.search(name)]
        names += [get("id", ""), self.tag if "-" in self.tag else ""]
        return " ".join(_WORD_OF_A_NAME.findall(" ".join(names))).lower()


@dataclass(eq=False, slots=True)
class Paragraph:
    text: str
    role: Role
    box: Box
    elements: tuple[int, ...]
    """The elements that its text lies directly in, numbered from 0 in the order that they open."""
    linked: float = 0.0
    """The share of it that is the text of links to other pages."""
    author: str = ""
    dated: bool = False

    @property
    def words(self) -> int:
        return self.text.count(" ") + self.text.count("\n") + 1

    @property
    def is_link(self) -> bool:
        """An entry of a menu or the title of a teaser, but not an address in a list of sources."""
        return self.linked > 0.9 and not self.text.startswith(("http", "www."))

    @property
    def is_prose(self) -> bool:
        running = self.words > 20 or ends_a_sentence(self.text)
        return self.role == "prose" and running and not self.is_link


@dataclass(frozen=True)
class Page:
    paragraphs: list[Paragraph]
    boxes: list[Box]
    """In the order that they open, the first being the whole page."""

    def within(self, boxes: Iterable[Box]) -> list[bool]:
        """Whether each paragraph lies in any of these boxes."""
        steps = [0] * (len(self.paragraphs) + 1)
        for box in boxes:
            steps[box.start] += 1
            steps[box.end] -= 1
        return [depth > 0 for depth in accumulate(steps[:-1])]


class Tally:
    """Sums a number for each paragraph over any box, in constant time."""

    def __init__(self, numbers: Iterable[int]) -> None:
        self._sums = [0, *accumulate(numbers)]
        self.total = self._sums[-1]

    def __call__(self, box: Box) -> int:
        return self._sums[box.end] - self._sums[box.start]


def ends_a_sentence(text: str) -> bool:
    return bool(_ENDS_A_SENTENCE.search(text[-8:]))
