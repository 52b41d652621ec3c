"""The whole text pipeline. Training and checking both read text through `prepare`."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from seamline.limits import MIN_WORDS
from seamline.readers.contents import Block as ReadBlock
from seamline.readers.contents import Contents
from seamline.text import Skip, citation_tokens, language, layout
from seamline.text.characters import Tampering, fold
from seamline.text.cleaning import clean
from seamline.text.layout import Block
from seamline.text.mapped import Mapped
from seamline.text.sentences import split

Unfit = Literal["too_short", "not_english", "no_prose"]

_WORD = re.compile(r"[^\W_]\S*")
# Chinese and Japanese have no spaces, and word processors count each character as a word.
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_LETTER = re.compile(r"[^\W\d_]")
_CODE_SIGN = re.compile(r"[{}=<>|\\_]|\w\(|\);")
# A sentence that takes up an assignment's phrase is still its writer's own.
_REPEATED_SHARE = 0.75


@dataclass(frozen=True)
class Passage:
    """A sentence or a skipped block: `[start, end)` in the original, and its clean text."""

    start: int
    end: int
    text: str
    skipped: Skip | None = None
    page: int | None = None


@dataclass(frozen=True)
class Document:
    passages: list[Passage]
    tampering: Tampering
    citation_tokens: int = 0

    @property
    def prose(self) -> list[Passage]:
        return [passage for passage in self.passages if not passage.skipped]

    @property
    def words(self) -> int:
        return sum(count_words(passage.text) for passage in self.prose)

    @property
    def unchecked_share(self) -> float:
        """The share of the submitted words that was skipped."""
        skipped = sum(count_words(_UNSPACED.sub("x ", p.text)) for p in self.passages if p.skipped)
        return skipped / (skipped + self.words) if skipped else 0.0

    @property
    def unfit(self) -> Unfit | None:
        """Why the text cannot be judged, if it cannot."""
        if self.words >= MIN_WORDS:
            return None
        foreign = sum(len(p.text) for p in self.passages if p.skipped == "not_english")
        english = sum(len(p.text) for p in self.prose)
        if foreign > english:
            return "not_english"
        # A review of three words passes for a heading, and is too short whichever it is.
        labels = sum(len(p.text) for p in self.passages if p.skipped == "heading")
        other = sum(len(p.text) for p in self.passages if p.skipped not in (None, "hidden"))
        return "too_short" if (english + labels) * 4 > other - labels else "no_prose"


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def prepare(text: str | Contents, quotations: bool = False) -> Document:
    """With `quotations`, block quotations are read as the writer's own prose."""
    contents = Contents(text) if isinstance(text, str) else text
    uncited, tokens = citation_tokens.remove(Mapped.of(contents.text))
    folded, tampering = fold(uncited)
    if contents.blocks is None:
        blocks = layout.of_plain_text(folded, quotations)
    else:
        blocks = layout.of_document(folded, contents.blocks, quotations)
    passages: list[Passage] = []
    for block in blocks:
        for passage in _passages(block):
            # One character can fold into several, as a ligature does, and be cut between them.
            start = max(passage.start, passages[-1].end if passages else 0)
            if start < passage.end:
                page = _page(contents.blocks or (), start)
                passage = replace(passage, start=start, page=page)
                if not passage.skipped and _is_ignored(passage, contents.ignored):
                    passage = replace(passage, skipped="ignored")
                passages.append(passage)
    prose = [i for i, passage in enumerate(passages) if not passage.skipped]
    for i, foreign in zip(prose, language.foreign([passages[i].text for i in prose]), strict=True):
        if foreign:
            passages[i] = replace(passages[i], skipped="not_english")
    hidden = sum(count_words(p.text) for p in passages if p.skipped == "hidden")
    return Document(passages, replace(tampering, hidden_words=hidden), tokens)


def _is_ignored(passage: Passage, ignored: Sequence[tuple[int, int]]) -> bool:
    first = bisect_right(ignored, passage.start, key=lambda span: span[1])
    last = bisect_right(ignored, passage.end, key=lambda span: span[0])
    repeated = sum(
        min(end, passage.end) - max(at, passage.start) for at, end in ignored[first:last]
    )
    return repeated >= _REPEATED_SHARE * (passage.end - passage.start)


def _page(blocks: Sequence[ReadBlock], offset: int) -> int | None:
    begun = bisect_right(blocks, offset, key=lambda block: block.start)
    return blocks[begun - 1].page_at(offset) if begun else None


def _passages(block: Block) -> Iterator[Passage]:
    if block.skipped:
        yield Passage(*block.text.span(), block.text.text, block.skipped)
        return
    for sentence in split(clean(block.text)):
        yield Passage(*sentence.span(), sentence.text, _not_prose(sentence.text))


def _not_prose(sentence: str) -> Skip | None:
    if len(_LETTER.findall(sentence.replace("URL", ""))) * 4 < len(sentence):
        return "no_prose"
    signs = len(_CODE_SIGN.findall(sentence))
    return "code" if signs >= 4 and signs * 12 > len(sentence) else None
