"""A deep check's findings, in words."""

from seamline.detect.result import Dart
from seamline.limits import MIN_DEEP_WORDS
from seamline.report.characters import harmless

STAGES = {
    "rephrasing": "Rephrasing",
    "rephrasing_again": "Rephrasing the rephrasing",
    "parsing": "Reading the meanings",
}
_NO_OPINION = "It gives no opinion on who wrote the text"
_REASONS = {
    "too_short": f"It needs at least {MIN_DEEP_WORDS} words of English prose.",
    "refusal": "The model refused to rephrase the text, so nothing could be compared.",
    "empty": "The model's rephrasing was empty, so nothing could be compared.",
    "copy": "The model only copied the text, so nothing could be compared.",
    "no_graph": "The meaning of the text or of a rephrasing could not be worked out.",
    "no_opinion": f"{_NO_OPINION}, because in testing its opinions were not reliable.",
    "no_classifier": f"{_NO_OPINION}, because no classifier has been trained for the rephraser "
    "and parser that you chose. `seamline train --deep` trains one.",
    "disagrees": f"{_NO_OPINION}, because your classifier's answer contradicts the check above.",
}


def show(dart: Dart) -> None:
    print("\nDeep check")
    if (sample := dart["sample"]) and dart["rephrasings"]:
        words, whole = sample["words"], sample["of_words"]
        part = f"all {words:,}" if words == whole else f"{words:,} of the {whole:,}"
        print(f"A model rephrased {part} words, and then rephrased its own version.")
        for which, text in zip(("First", "Second"), dart["rephrasings"], strict=True):
            print(f"  {which} version: {harmless(text)}")
    if recall := dart["recall"]:
        print(
            f"The first version repeats {recall[0]:.0%} of the text's ideas and the links between "
            f"them, and the second {recall[1]:.0%}. A synonym counts as a change, so low figures "
            "are normal, and they are no evidence against anyone."
        )
    if dart["reason"]:
        print(_REASONS[dart["reason"]])
    else:
        writer = "a person" if dart["origin"] == "human" else harmless(str(dart["origin"]))
        print(
            f"Your classifier guesses that {writer} wrote it. It chooses among five writers, and "
            f"was right for {dart['accuracy']:.0%} of the texts that it was tried on; chance is "
            "20%. It does not change the verdict."
        )
