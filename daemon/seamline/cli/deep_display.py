"""A deep check's findings, in words."""

from seamline.detect.result import Dart
from seamline.limits import MIN_DEEP_WORDS
from seamline.report.characters import harmless

STAGES = {
    "rephrasing": "Rephrasing",
    "rephrasing_again": "Rephrasing the rephrasing",
    "parsing": "Reading the meanings",
}
_REASONS = {
    "too_short": f"It needs {MIN_DEEP_WORDS} words of English prose.",
    "refusal": "The rephraser refused, so nothing was scored.",
    "empty": "The rephraser's reply was empty, so nothing was scored.",
    "copy": "The rephraser only copied the text, so nothing was scored.",
    "no_graph": "The parser could not read the text or a rephrasing, so nothing was scored.",
    "no_classifier": "No origin is given, since no classifier has been fitted for this rephraser "
    "and parser. `seamline train --deep` fits one.",
}


def show(dart: Dart) -> None:
    print("\nDeep check")
    if sample := dart["sample"]:
        print(f"Sample: {sample['words']:,} of {sample['of_words']:,} words")
    for times, text in zip(("once", "twice"), dart["rephrasings"] or (), strict=False):
        print(f"Rephrased {times}: {harmless(text)}")
    for name, values in (("precision", dart["precision"]), ("recall", dart["recall"])):
        if values:
            print(f"Meaning kept ({name}): {values[0]:.0%} once, {values[1]:.0%} twice")
    if dart["reason"]:
        print(_REASONS[dart["reason"]])
    else:
        print(f"Its opinion of the origin: {dart['origin']}")
        print(f"That is right for {dart['accuracy']:.0%} of texts, where a guess is right for 20%.")
        print("It does not move the verdict.")
