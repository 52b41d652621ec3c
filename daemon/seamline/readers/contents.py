"""What a reader finds in a file."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal

Role = Literal["prose", "heading", "quotation", "code", "table", "references", "hidden"]
"""`heading` covers titles, name blocks, captions and labels too."""


@dataclass(frozen=True)
class Block:
    """A paragraph or the like: `[start, end)` in the text of its `Contents`."""

    start: int
    end: int
    role: Role = "prose"
    page: int | None = None
    """Where it begins, from 1, if the format has pages."""
    page_turns: tuple[int, ...] = ()
    """The offsets at which it runs on to the next page."""

    def page_at(self, offset: int) -> int | None:
        return self.page and self.page + bisect_right(self.page_turns, offset)


@dataclass(frozen=True)
class Contents:
    """One writer's text."""

    text: str
    blocks: tuple[Block, ...] | None = None
    """In order and apart. None for plain text, which has only its own marks to go by."""
    notes: tuple[str, ...] = ()
    post: str | None = None
    """What to call this post, if it is one of several in a thread."""
    ignored: tuple[tuple[int, int], ...] = ()
    """The stretches, in order and apart, that repeat an assignment or a template."""

    @property
    def extracted(self) -> bool:
        """Whether offsets into `text` are of no use on the file itself."""
        return self.blocks is not None
