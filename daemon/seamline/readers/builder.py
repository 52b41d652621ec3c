"""Joins a reader's paragraphs into one text, and keeps where each lies."""

from collections.abc import Iterable

from seamline import limits
from seamline.readers.contents import Block, Contents, Role

_BETWEEN = "\n\n"


class Builder:
    def __init__(self) -> None:
        self._texts: list[str] = []
        self._blocks: list[Block] = []

    def add(
        self,
        text: str,
        role: Role = "prose",
        page: int | None = None,
        page_turns: Iterable[int] = (),
    ) -> None:
        """Add a block, unless it is blank. `page_turns` are offsets into `text`."""
        if not text.strip():
            return
        start = self._blocks[-1].end + len(_BETWEEN) if self._blocks else 0
        end = start + len(text)
        limits.require_within_file_limit(end)
        self._texts.append(text)
        self._blocks.append(Block(start, end, role, page, tuple(start + t for t in page_turns)))

    def contents(self, notes: Iterable[str] = (), post: str | None = None) -> Contents:
        return Contents(_BETWEEN.join(self._texts), tuple(self._blocks), tuple(notes), post)
