"""One writer's text in a batch, and what came of checking it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from typing_extensions import TypedDict

from seamline.detect.result import Result
from seamline.errors import SeamlineError
from seamline.readers.contents import Contents


class SharedPassage(TypedDict):
    """One that stands in most of a batch's texts."""

    text: str
    holders: int
    ignored: bool


@dataclass(frozen=True)
class Submission:
    """A file, a post of a thread, or a row of a table. It has a result or an error once checked."""

    file: str
    own_name: str
    """Its path from the folder or zip that holds the whole batch, which may name other people."""
    contents: Contents = field(default_factory=lambda: Contents(""))
    rows: tuple[int, ...] = ()
    """Its row of a table, from 1, or several that were pooled."""
    fields: Mapping[str, object] = field(default_factory=dict)
    """The row's other cells."""
    result: Result | None = None
    error: SeamlineError | None = None
    passed_over: bool = False
    """It lay in a folder or a zip, and is no document. That is no failure of the run."""

    @property
    def part(self) -> str:
        """Which of its file's texts it is, if there are several."""
        if len(self.rows) > 1:
            return f"{len(self.rows)} short rows together"
        return f"Row {self.rows[0]}" if self.rows else self.contents.post or ""

    @property
    def label(self) -> str:
        return f"{self.file}: {self.part}" if self.part else self.file

    @property
    def title(self) -> str:
        return f"{self.own_name}: {self.part}" if self.part else self.own_name

    @property
    def messages(self) -> list[str]:
        return [self.error.message] if self.error else [*self.contents.notes]

    def to_dict(self) -> dict[str, object]:
        found: dict[str, object] = {} if self.file == "-" else {"file": self.file}
        if self.contents.post:
            found["post"] = self.contents.post
        if self.rows:
            found |= {"pooled_rows": [*self.rows]} if self.rows[1:] else {"row": self.rows[0]}
            found["fields"] = self.fields
        if self.error:
            return found | {"error": self.error.to_dict()}
        if self.contents.extracted or self.rows:
            found |= {"text": self.contents.text, "notes": [*self.contents.notes]}
        return {**found, **(self.result or {})}
