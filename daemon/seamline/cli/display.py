"""A result in the terminal: the text with its marks, then the verdict in words."""

import re

from rich.console import Console
from rich.text import Text

from seamline.detect.result import Result, Source, Tampering
from seamline.limits import MIN_WORDS

_HEADLINES = {
    "human": "No sign of machine text",
    "mixed": "Likely partly machine-written",
    "machine": "Likely machine-written",
    "weak_evidence": "Inconclusive: the evidence is weak",
    "too_short": f"Inconclusive: under {MIN_WORDS} words of prose",
    "not_english": "Inconclusive: not in English",
    "no_prose": "Inconclusive: no prose to check",
}
EDITED = "It reads as a person's own text that a model reworded."
_SKIPS = {"not_english": "not English", "no_prose": "not prose", "hidden": "hidden text"}
# When more of the words than this were skipped, no verdict is shown without saying so.
_MUCH_UNCHECKED = 0.2
_FAMILIES = {"openai": "OpenAI", "deepseek": "DeepSeek", "legacy": "GPT-2 or GPT-3 era"}
# A checked text must not be able to move the cursor, recolour the screen or reverse a line.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    return _CONTROL.sub("", text)


def headline(result: Result) -> str:
    words = _HEADLINES[result["reason"] or result["verdict"]]
    if result["verdict"] == "human" and scope(result):
        words = "No sign"
    return words + scope(result)


def scope(result: Result) -> str:
    """What must follow a verdict when much of the text was skipped."""
    if result["unchecked_share"] <= _MUCH_UNCHECKED:
        return ""
    checked = int(100.5 - 100 * result["unchecked_share"])
    if result["verdict"] == "inconclusive":
        return f" ({100 - checked}% of the words were skipped)"
    return f" in the {max(checked, 1)}% that was checked"


def sentence_number(result: Result, index: int) -> int:
    """As a reader counts, to whom headings and hidden text are no sentences."""
    counted = result["sentences"][: index + 1]
    return sum(sentence["skipped"] not in ("heading", "hidden") for sentence in counted)


def findings(result: Result) -> list[str]:
    """What was found in the text and taken out before the check."""
    lines = _tampering(result["tampering"]) if result["tampering"] else []
    if tokens := result["citation_tokens"]:
        lines.append(f"Removed {_counted(tokens, 'citation token')} left by copying from a chat.")
    return lines


def _tampering(found: Tampering) -> list[str]:
    lines = []
    if found["lookalikes"] or found["invisibles"]:
        lines.append(
            f"Found {found['lookalikes']} look-alike and {found['invisibles']} invisible "
            "characters. They can be a sign of tampering, though some sites and editors add them."
        )
    if words := found["hidden_words"]:
        lines.append(
            f"Found {_counted(words, 'word')} of hidden text, which was not scored. "
            "It can be a sign of tampering."
        )
    return lines


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def skipped_kinds(result: Result) -> str:
    kinds = dict.fromkeys(s["skipped"] for s in result["sentences"] if s["skipped"])
    if not kinds:
        return ""
    offer = " To check quotations too, add --quotations." if "quotation" in kinds else ""
    return f"Skipped: {', '.join(_SKIPS.get(kind, kind) for kind in kinds)}.{offer}"


def percent(share: float) -> str:
    return "over 99%" if share > 0.99 else "under 1%" if share < 0.01 else f"{share:.0%}"


def caution(false_alarm_rate: float) -> str:
    return f"This is not proof. This model wrongly flags {false_alarm_rate:.1%} of human texts."


def family_name(family: str) -> str:
    return _FAMILIES.get(family, family.title())


def show(text: str, result: Result) -> None:
    console = Console(highlight=False)
    if marked := _marked(text, result):
        console.print(marked, end="\n\n")
    colour = {"human": "green", "inconclusive": "default"}.get(result["verdict"], "yellow")
    console.print(Text(headline(result), f"bold {colour}"))
    for line in _details(result):
        console.print(Text(line))


def _marked(text: str, result: Result) -> Text:
    """Each mark is given in words too, for a pipe and for those who do not see the colour."""
    marked, done = Text(), 0
    starts, ends = ({span[edge] for span in result["spans"]} for edge in ("start", "end"))
    onset = result["onset"]["start"] if result["onset"] else None
    machine, page = False, 1
    for sentence in result["sentences"]:
        start, end = sentence["start"], sentence["end"]
        marked.append(harmless(text[done:start]))
        if sentence["page"] and sentence["page"] != page:
            marked.append(f"[page {(page := sentence['page'])}] ", "bold dim")
        machine = machine or start in starts
        style = "yellow" if machine else ""
        if start in starts:
            marked.append("[likely machine from here] ", "bold")
            style = "black on yellow" if start == onset else style
        elif start == onset:
            marked.append("[best guess] ", "bold")
            style = "underline"
        elif skipped := sentence["skipped"]:
            marked.append(f"[skipped: {_SKIPS.get(skipped, skipped)}] ", "bold dim")
            style = "dim"
        marked.append(harmless(text[start:end]), style)
        if end in ends and sentence is not result["sentences"][-1]:
            marked.append(" [to here]", "bold")
        machine, done = machine and end not in ends, end
    return marked


def _details(result: Result) -> list[str]:
    lines, onset, flagged = [], result["onset"], result["source"] is not None
    if result["edited"]:
        lines.append(EDITED)
    if result["probability"] is not None:
        lines.append(f"Chance of machine text: {percent(result['probability'])}")
    if onset:
        number, earliest, latest = (
            sentence_number(result, index)
            for index in (onset["sentence"], onset["earliest"], onset["latest"])
        )
        page = result["sentences"][onset["sentence"]]["page"]
        where = f"sentence {number}{f', on page {page}' if page else ''}"
        where += f" ({percent(onset['probability'])}"
        if earliest != latest:
            where += f"; could be {earliest} to {latest}"
        lines.append(f"{'Likely begins at' if flagged else 'Only a best guess'}: {where})")
    if result["source"]:
        lines.append(f"Suspected source: {_source(result['source'])}")
    lines += filter(None, [skipped_kinds(result), *findings(result)])
    lines.append(f"Model: {result['model']}")
    return [*lines, caution(result["false_alarm_rate"])] if flagged else lines


def _source(source: Source) -> str:
    ranked = [
        f"{family_name(candidate['family'])} ({percent(candidate['probability'])})"
        for candidate in source["candidates"]
    ]
    return ranked[0] if source["family"] else f"cannot name it; closest are {', '.join(ranked[:3])}"
