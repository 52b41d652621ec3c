"""Removes the citation tokens that copying from a chat leaves in a text.

They show where a text has been, but nobody put them there to deceive, so they are no tampering.
"""

import re

from seamline.text.mapped import Mapped

_SOURCE = r"turn\d{1,4}[a-z_]{3,20}\d{1,4}"
_MARK = "[\ue200-\ue206]"
_FORMS = [
    # ChatGPT.
    r"(?:\u200b|&#8203;)?:?contentReference\[oaicite:\d{1,4}\](?:\{index=\d{1,4}\})?"
    r"(?:\u200b|&#8203;)?",
    r"\[oai_citation:[^\]\n]{0,300}\](?:\([^\s)]{0,2000}\))?",
    r"[\[\u3010]?`?\u3010?(?:\[?oaicite|oai_citation):\d{1,4}[\]\u3011]?`?\u3011?",
    r"\ue200(?:cite|filecite|i|navlist|video)\ue202[^\ue200\ue201\n]{0,1000}\ue201",
    rf"{_MARK}?(?:(?:file)?cite|\bi)?(?:{_MARK}?{_SOURCE}){{1,50}}"
    rf"(?:{_MARK}?L\d{{1,5}}-L\d{{1,5}})?{_MARK}?",
    r"\u200b?[\u3010\[]\d{1,20}(?::\d{1,4})?\u2020[^\u3010\u3011\[\]\n]{0,200}[\u3011\]]\u200b?",
    # Gemini.
    r"\\?\[cite(?:\\?_start|\\?_end|: ?\d[\d, \u2013-]{0,200})\\?\]",
    r"\[span_\d{1,4}\]\((?:start|end)_span\)",
    # Perplexity and Grok.
    r"\[(?:web|attached_file|file|page):\d{1,4}\]",
    r"<grok:render [^<>]{0,300}>\s{0,3}<argument [^<>]{0,99}>\d{1,4}</argument>\s{0,3}"
    r"</grok:render>",
]
_TOKEN = re.compile("|".join(_FORMS))
_RUN = re.compile(rf" ?(?:{_TOKEN.pattern})(?: ?(?:{_TOKEN.pattern}))*+")


def remove(text: Mapped) -> tuple[Mapped, int]:
    """Return `text` without its tokens, and how many there were."""
    count = len(_TOKEN.findall(text.text))
    return text.sub(_RUN, _gap) if count else text, count


def _gap(run: re.Match[str]) -> str:
    """A token may stand in the only space between two sentences."""
    before = run.string[max(run.start() - 1, 0) : run.start()]
    after = run.string[run.end() : run.end() + 1]
    spaced = " " in (run[0][0], run[0][-1]) and after not in ".,;:!?)"
    return " " if before.strip() and after.strip() and (spaced or after.isalnum()) else ""
