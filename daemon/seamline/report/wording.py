"""A result in words, for the card, the panel, the report and the terminal alike.

A verdict can harm a person, so nothing here accuses more than the verdict does, and a text that
is not flagged gets no figure, no passage and no source.
"""

import math
import re
from itertools import groupby, islice
from typing import Literal

from typing_extensions import TypedDict

from seamline.detect.result import Result, Sentence, Source
from seamline.limits import MIN_WORDS
from seamline.report.characters import one_line

Tone = Literal["machine", "human", "neutral"]


class Passage(TypedDict):
    """A stretch that looks generated. Headings and other skipped blocks may lie within it."""

    start: int
    end: int
    label: str
    quotation: str
    page: int | None
    last_page: int | None


class Summary(TypedDict):
    tone: Tone
    headline: str
    opening: str
    length: str
    lead: str
    passages: list[Passage]
    source: str | None
    notes: list[str]
    caution: str
    limits: list[str]


_HEADLINES = {
    "human": "No sign of machine text",
    "mixed": "Likely partly machine-written",
    "machine": "Likely machine-written",
    "weak_evidence": "Inconclusive",
    "too_short": "Too short to judge",
    "not_english": "Not English, so not checked",
    "no_prose": "No prose to check",
}
_LEADS = {
    "human": "Nothing in it stands out as generated.",
    "machine": "All of its prose looks generated.",
    "weak_evidence": "The evidence is too weak to call this machine text. "
    "People write like this too.",
    "too_short": f"It has under {MIN_WORDS} words of prose. Check a longer passage.",
    "not_english": "Seamline reads English only.",
    "no_prose": "Only prose is checked. Code, tables, headings and quotations are skipped.",
}
EDITED = (
    "It reads like a person's own text that a tool reworded. That is not counted as machine "
    "text, and some people's unaided writing reads so too."
)
LIMITS = [
    "A result is a reason to look closer, never proof. Do not act against anyone on it alone.",
    "Before deciding anything, ask the writer about the text, and for notes or earlier drafts.",
    "“No sign” does not show that a person wrote the text. Reworded machine text can pass.",
    "Practised writers, formulaic prose and a person's own text that a tool reworded heavily are "
    "wrongly flagged more often than others.",
    "The source is a resemblance to a family of models, and a name can be wrong.",
]
_SKIPS = {
    "not_english": "not English",
    "no_prose": "not prose",
    "hidden": "hidden text",
    "ignored": "assignment or template",
}
_FAMILIES = {"openai": "OpenAI", "deepseek": "DeepSeek", "legacy": "GPT-2 or GPT-3 era"}
# When more of the words than this were skipped, no verdict is shown without saying so.
_MUCH_UNCHECKED = 0.2
_QUOTED_WORDS = 12
_WORD = re.compile(r"\S{1,40}")


def summarize(text: str, result: Result) -> Summary:
    edited = EDITED if result["edited"] else ""
    return {
        "tone": tone(result),
        "headline": headline(result),
        "opening": quotation(text[_first_prose(result) :]),
        "length": counted(result["words"], "word") + (" of prose" if _skips(result) else ""),
        "lead": _lead(result),
        "passages": passages(text, result),
        "source": result["source"] and _source(result["source"]),
        "notes": [note for note in (edited, skipped(result), *findings(result)) if note],
        "caution": caution(result),
        "limits": LIMITS,
    }


def is_flagged(result: Result) -> bool:
    return result["verdict"] in ("mixed", "machine")


def tone(result: Result) -> Tone:
    if is_flagged(result):
        return "machine"
    clear = result["verdict"] == "human" and not (result["edited"] or scope(result))
    return "human" if clear else "neutral"


def headline(result: Result) -> str:
    words = _HEADLINES[result["reason"] or result["verdict"]]
    if result["verdict"] == "human" and scope(result):
        words = "No sign"
    return words + scope(result) + ("; possibly reworded" if result["edited"] else "")


def scope(result: Result) -> str:
    """What must follow a verdict when much of the text was skipped."""
    if result["unchecked_share"] <= _MUCH_UNCHECKED or result["probability"] is None:
        return ""
    checked = max(int(100.5 - 100 * result["unchecked_share"]), 1)
    if result["verdict"] == "human":
        return f" in the {checked}% that was checked"
    # "Machine-written in the 58% that was checked" would be read as 58% machine.
    return f" ({100 - checked}% of the words were skipped)"


def _lead(result: Result) -> str:
    if result["verdict"] != "mixed":
        return _LEADS.get(result["reason"] or result["verdict"], "")
    share = percent(result["machine_share"] or 0)
    amount = f"About {share}" if share[0].isdigit() else share.capitalize()
    return f"{amount} of its prose looks generated."


def passages(text: str, result: Result) -> list[Passage]:
    found: list[Passage] = []
    prose = [sentence for sentence in result["sentences"] if not sentence["skipped"]]
    for is_marked, group in groupby(zip(prose, marked(prose, result), strict=True), lambda p: p[1]):
        if is_marked:
            run = [sentence for sentence, _ in group]
            start, end = run[0]["start"], run[-1]["end"]
            found.append(
                {
                    "start": start,
                    "end": end,
                    "label": "And again at" if found else _onset_label(result, start),
                    "quotation": quotation(text[start:end]),
                    "page": run[0]["page"],
                    "last_page": run[-1]["page"],
                }
            )
    return found


def marked(sentences: list[Sentence], result: Result) -> list[bool]:
    """Whether each of these sentences, which are in order, lies in one of the result's spans."""
    spans, found = iter(result["spans"]), []
    span = next(spans, None)
    for sentence in sentences:
        while span and span["end"] <= sentence["start"]:
            span = next(spans, None)
        found.append(span is not None and span["start"] <= sentence["start"])
    return found


def _onset_label(result: Result, start: int) -> str:
    onset = result["onset"]
    likely = onset and onset["start"] == start and onset["probability"] > 0.5
    return "Likely begins at" if likely else "Begins at or near"


def pages(passage: Passage) -> str:
    first, last = passage["page"], passage["last_page"]
    return "" if not first else f"page {first}" if first == last else f"pages {first} to {last}"


def _first_prose(result: Result) -> int:
    """A title or an assignment is the same for many writers, and would not tell them apart."""
    return next((s["start"] for s in result["sentences"] if not s["skipped"]), 0)


def quotation(text: str) -> str:
    """Its opening words."""
    words = [word[0] for word in islice(_WORD.finditer(text), _QUOTED_WORDS + 1)]
    return one_line(" ".join(words[:_QUOTED_WORDS])) + ("…" if words[_QUOTED_WORDS:] else "")


def _source(source: Source) -> str:
    if not source["family"]:
        return "Seamline cannot name the source."
    return f"Suspected source: {family_name(source['family'])}."


def _skips(result: Result) -> list[str]:
    return [*dict.fromkeys(s["skipped"] for s in result["sentences"] if s["skipped"])]


def skipped(result: Result) -> str:
    kinds = _skips(result)
    return f"Skipped: {', '.join(map(skip_name, kinds))}." if kinds else ""


def findings(result: Result) -> list[str]:
    """What was taken out of the text before the check, and which model stood in."""
    lines = []
    if (found := result["tampering"]) and (found["lookalikes"] or found["invisibles"]):
        lines.append(
            f"Found {found['lookalikes']} look-alike and {found['invisibles']} invisible "
            "characters. They can be a sign of tampering, though some sites and editors add them."
        )
    if found and found["hidden_words"]:
        lines.append(
            f"Found {counted(found['hidden_words'], 'word')} of hidden text, which was not "
            "scored. It can be a sign of tampering."
        )
    if tokens := result["citation_tokens"]:
        lines.append(f"Removed {counted(tokens, 'citation token')} left by copying from a chat.")
    return lines + ([stand_in(result)] if result["stands_in_for"] else [])


def stand_in(result: Result) -> str:
    return (
        f"Answered by the less accurate {result['model']} model, as {result['stands_in_for']} "
        "has not been downloaded yet."
    )


def caution(result: Result) -> str:
    """How often this kind of answer is wrong."""
    if result["probability"] is None:
        return ""
    if is_flagged(result):
        often = _in_so_many(result["false_alarm_rate"])
        return (
            f"This is not proof. The {result['model']} model wrongly flags about {often} texts "
            "of this length that people wrote."
        )
    return f"This does not show that a person wrote it. {misses(result)}"


def misses(result: Result) -> str:
    if (rate := result["miss_rate"]) is None:
        return "Machine text is often missed."
    often = _in_so_many(rate)
    return f"The {result['model']} model misses about {often} texts that hold machine writing."


def false_alarms_expected(rates: list[float]) -> str:
    """`rates` are those of the texts that were long enough to judge."""
    expected, none = sum(rates), math.prod(1 - rate for rate in rates)
    if len(rates) == 1:
        return f"If a person wrote it, it is wrongly flagged about {_in_so_many(expected)} times."
    lead = f"If people wrote all {len(rates):,} of the texts that could be judged, "
    if expected >= 0.95:
        return f"{lead}expect about {counted(round(expected), 'false alarm')} among them."
    batches = max(round(1 / max(1 - none, 1e-6)), 2)
    return (
        f"{lead}expect under one false alarm ({expected:.1g}): about 1 in {batches:,} batches "
        "of this size has one."
    )


def _in_so_many(rate: float) -> str:
    of = 100 if rate >= 0.02 else 1000
    return f"{max(round(rate * of), 1)} in {of:,}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    if share in (0, 1) or 0.01 <= share <= 0.99:
        return f"{share:.0%}"
    return "over 99%" if share > 0.99 else "under 1%"


def family_name(family: str) -> str:
    return _FAMILIES.get(family, family.title())


def skip_name(kind: str) -> str:
    return _SKIPS.get(kind, kind)
