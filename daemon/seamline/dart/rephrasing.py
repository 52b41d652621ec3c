"""What a rephraser is asked, and which of its replies cannot be scored."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from seamline.detect.result import Fault
from seamline.text.document import count_words, prepare

ATTEMPTS = 3

_REFUSAL = re.compile(
    r"\b(I(?:'m| am) (?:sorry|unable|not able)|I apologi[sz]e|as an AI"
    r"|I (?:can(?:no|')t|won't|will not) "
    r"(?:help|assist|rewrite|rephrase|comply|fulfill?|provide|do that|create|generate|write))\b",
    re.IGNORECASE,
)
_PREAMBLE = re.compile(
    r"\A[^\n]{0,100}\b(rewrit|rewrot|rephras|paragraph|version)[^\n]{0,60}:\s*\n"
    r"|\A(\d+-word )?(rewrite|rewritten|rephrased)( paragraph| text| version)?:",
    re.IGNORECASE,
)
_OPENING = 120
_COPIED = 0.95


class Rephraser(Protocol):
    name: str
    """It ties a classifier to this rephraser."""

    def replies(self, texts: Sequence[str], attempt: int) -> Iterator[tuple[int, str]]:
        """Yield each text's index and reply as it finishes. `attempt` is the seed."""


@dataclass(frozen=True)
class Rephrasing:
    sentences: list[str]
    fault: Fault | None


def prompt(text: str) -> str:
    """The paper does not give its number of words. Here it is the text's own."""
    return f"Please rewrite the following paragraph in {count_words(text)} words: {text}"


def rephrase(rephraser: Rephraser, texts: Sequence[str]) -> Iterator[tuple[int, Rephrasing]]:
    """Yield each text's index and rephrasing. A faulty reply is retried with a new seed."""
    waiting = list(range(len(texts)))
    for attempt in range(ATTEMPTS):
        asked, waiting = waiting, []
        for place, reply in rephraser.replies([texts[i] for i in asked], attempt) if asked else ():
            found = read(texts[asked[place]], reply)
            if found.fault and attempt + 1 < ATTEMPTS:
                waiting.append(asked[place])
            else:
                yield asked[place], found


def read(text: str, reply: str) -> Rephrasing:
    """Cleaned as any text is, and without a line such as "Here is the rewritten paragraph:"."""
    sentences = [passage.text for passage in prepare(_PREAMBLE.sub("", reply.strip() + "\n")).prose]
    return Rephrasing(sentences, _fault(text, " ".join(sentences)))


def _fault(text: str, rephrasing: str) -> Fault | None:
    own, new = (re.findall(r"\w+", version.lower()) for version in (text, rephrasing))
    if not new:
        return "empty"
    # A story may well say "I'm sorry", and its rephrasing then does too.
    if _REFUSAL.search(rephrasing[:_OPENING]) and len(set(own) & set(new)) < len(set(own)) / 3:
        return "refusal"
    blocks = difflib.SequenceMatcher(None, own, new, autojunk=False).get_matching_blocks()
    copied = sum(block.size for block in blocks if block.size >= min(4, len(own)))
    return "copy" if copied >= _COPIED * len(new) else None
