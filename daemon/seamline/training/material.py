"""Which texts each stage is fitted on. Nothing here comes from the test split."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from seamline.errors import SeamlineError
from seamline.limits import MIN_WORDS
from seamline.text.document import count_words
from seamline.training import lengths
from seamline.training.corpus import Text
from seamline.training.examples import draw, draw_human, draw_paragraphs, draw_whole
from seamline.training.recipe import Recipe

# One group in this many is kept from the views, for the heads that fuse them.
_HELD_OUT = 8


@dataclass
class Material:
    recipe: Recipe
    train: list[Text]
    calibration: list[Text]
    prose: list[Text]
    """Formulaic human prose, for training. It may be empty, and so may `long_human`."""
    long_human: list[Text]
    """Other works of that kind, for thresholds."""

    @cached_property
    def seen(self) -> list[Text]:
        return part(self.train, held_out=False)

    @cached_property
    def seen_prose(self) -> list[Text]:
        return part(self.prose, held_out=False)

    def first_round(self) -> list[Text]:
        return draw(self.seen, self.recipe.encoder_texts, seed=1)

    def to_mine(self) -> list[Text]:
        count = max(self.recipe.second_round_texts // 3, 4)
        return draw_human(self.seen + self.seen_prose, count, seed=7)

    def for_teacher(self) -> list[Text]:
        return draw(self.seen, self.recipe.probe_texts, seed=3)

    def second_round(self) -> list[Text]:
        twelfth = max(self.recipe.second_round_texts // 12, 1)
        return [
            *draw(self.seen, 6 * twelfth, seed=8),
            *draw_whole(self.seen, 5 * twelfth, seed=6),
            *draw_human(self.seen_prose, twelfth, seed=9),
        ]

    def for_probes(self, hard: Sequence[Text]) -> list[Text]:
        eighth = max(self.recipe.probe_texts // 8, 1)
        return [
            *self.for_teacher(),
            *draw_whole(self.seen, 3 * eighth, seed=6),
            *draw_human(self.seen_prose, eighth, seed=9),
            *hard[:eighth],
        ]

    def held_out(self) -> list[Text]:
        unseen, count = part(self.train, held_out=True), self.recipe.held_out_texts
        return [
            *draw(unseen, count, seed=2),
            *draw_whole(unseen, 3 * count // 4, seed=5),
            *draw_human(part(self.prose, held_out=True), count // 8, seed=10),
            *draw_human(unseen, count // 4, seed=11),
            *draw_paragraphs(unseen, count // 4, seed=13),
        ]

    def human(self) -> list[Text]:
        """Whole texts of the calibration split."""
        joined = {" ".join(t.sentences): t for t in self.calibration if not any(t.machine)}
        human = [text for whole, text in joined.items() if count_words(whole) >= MIN_WORDS]
        if not human:
            raise SeamlineError("bad_file", "The calibration split has no human texts.")
        random.Random(0).shuffle(human)
        return human[: self.recipe.human_texts]

    def generated(self) -> list[Text]:
        """Examples from the calibration split that hold machine text."""
        count = self.recipe.generated_texts
        return [
            text
            for drawer, seed in ((draw, 4), (draw_whole, 12))
            for text in [t for t in drawer(self.calibration, 3 * count, seed) if any(t.machine)][
                :count
            ]
        ]

    def for_precisions(self) -> list[Text]:
        half = max(self.recipe.precision_texts // 2, 1)
        human = [lengths.opening(text, lengths.SHORT[-1]) for text in self.human()[:half]]
        generated = self.generated()
        # From both ends, to have switches as well as wholly machine texts.
        return [*human, *generated[: half - half // 2], *generated[::-1][: half // 2]]


def part(texts: Sequence[Text], held_out: bool) -> list[Text]:
    return [text for text in texts if (text.fold(_HELD_OUT) == 0) == held_out]
