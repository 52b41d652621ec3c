"""The second stage: divides the corpus, and draws each stage's examples. None is from its test."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from seamline.errors import SeamlineError
from seamline.limits import MIN_WORDS
from seamline.states import HUMAN
from seamline.training.corpus import Text
from seamline.training.examples import Mix, draw
from seamline.training.plan import Plan
from seamline.training.pools import Pool, distinct_runs, opening

# One group in this many is kept from the views, for the tagger.
_HELD_OUT = 8
_LONGEST_DOCUMENT = 1000
# Forum posts, discussions, organisations' blogs, novels, and one source each of switches and edits.
VALIDATION_SOURCES = (
    *("human_opinion", "persuasion", "human_org_blogs", "novel_openings", "eqbench_fiction"),
    *("cpd_claude", "hppt"),
)

FOR_VIEWS = Mix(
    most_words=320,
    kinds={
        "person": 26,
        "two_people": 3,
        "edited": 8,
        "machine": 16,
        "commissioned": 7.5,
        "humanized": 6.5,
        "switch": 19,
        "insert": 2.5,
        "spliced": 12.5,
    },
)
"""A view reads one window at a time, so longer examples would teach it nothing more."""
FOR_TAGGER = Mix(
    most_words=800,
    kinds={
        "person": 16,
        "excerpt": 14,
        "two_people": 2,
        "edited": 9,
        "machine": 12,
        "commissioned": 4.5,
        "humanized": 3.5,
        "switch": 23,
        "insert": 2,
        "spliced": 14,
    },
)
PEOPLE = Mix(most_words=320, kinds={"person": 1})
MACHINES = Mix(most_words=500, kinds={"machine": 1})
WITH_MACHINE_TEXT = Mix(
    most_words=700,
    kinds={
        "machine": 40,
        "commissioned": 10,
        "humanized": 8,
        "switch": 30,
        "insert": 6,
        "spliced": 6,
    },
)


@dataclass(frozen=True)
class Parts:
    """The parts of the training split. No group is in two."""

    views: list[Text]
    tagger: list[Text]
    validation: list[Text]
    """Whole sources, with all that was built on their texts."""


def divide(texts: Sequence[Text]) -> Parts:
    left_out = {text.group for text in texts if text.source in VALIDATION_SOURCES}
    if not left_out:
        # A corpus of other sources.
        left_out = {text.group for text in texts if text.fold(_HELD_OUT) == 1}
    rest = [text for text in texts if text.group not in left_out]
    return Parts(
        [text for text in rest if text.fold(_HELD_OUT)],
        [text for text in rest if not text.fold(_HELD_OUT)],
        [text for text in texts if text.group in left_out],
    )


@dataclass(frozen=True)
class Examples:
    parts: Parts
    encoder: list[Text]
    to_mine: list[Text]
    """Human texts, of which those that the encoder gets most wrong are learnt from."""
    probe: list[Text]
    tagger: list[Text]
    validation: list[Text]
    people: list[Text]
    """Whole human documents. Without them, most long examples would hold machine text."""
    known_genres: list[Text]
    new_genres: list[Text]
    """These two are machine texts for the source head, from the tagger and validation parts."""
    human: list[Text]
    generated: list[Text]
    """These two are of the calibration split."""


def examples(
    train: Sequence[Text],
    calibration: Sequence[Text],
    prose: Sequence[Text],
    long_prose: Sequence[Text],
    plan: Plan,
) -> Examples:
    """`prose` is formulaic human text for training, and `long_prose` is more for the thresholds."""
    parts, held_out = divide(train), plan.held_out_texts
    formulaic = draw(prose, PEOPLE, plan.probe_texts // 50 if prose else 0, seed=5)
    return Examples(
        parts,
        encoder=draw(parts.views, FOR_VIEWS, plan.encoder_texts, seed=2),
        to_mine=draw(parts.views, PEOPLE, plan.second_round_texts * 2 // 3, seed=6),
        probe=draw(parts.views, FOR_VIEWS, plan.probe_texts, seed=1) + formulaic,
        tagger=draw(parts.tagger, FOR_TAGGER, held_out, seed=3),
        validation=draw(parts.validation, FOR_TAGGER, -(-held_out // 4), seed=4),
        people=documents(parts.tagger + parts.validation, held_out * 5 // 9),
        known_genres=draw(parts.tagger, MACHINES, -(-held_out // 8), seed=7),
        new_genres=draw(parts.validation, MACHINES, -(-held_out // 8), seed=8),
        human=[*documents(calibration, plan.human_texts), *long_prose[: plan.human_texts // 60]],
        generated=draw(calibration, WITH_MACHINE_TEXT, plan.generated_texts, seed=9),
    )


def documents(texts: Sequence[Text], count: int) -> list[Text]:
    """Whole texts by people, as they wrote them. Longer ones come first more often."""
    whole = [text for text in texts if text.state == HUMAN and text.family == "human"]
    distinct = [text for text in distinct_runs(whole, 1) if text.words.sum() >= MIN_WORDS]
    if not distinct:
        raise SeamlineError("bad_file", "The corpus has too few whole texts by people.")
    pool = Pool(distinct, lambda text: min(text.words.sum(), 300), random.Random(0))
    return [opening(pool.deal(), _LONGEST_DOCUMENT) for _ in range(min(count, len(pool)))]


def for_precisions(found: Examples, count: int) -> list[Text]:
    half = max(count // 2, 1)
    return [opening(text, 130) for text in found.human[:half] + found.generated[:half]]
