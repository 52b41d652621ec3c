"""Draws realistic training examples, in which a sentence's position does not predict its label."""

import random
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from seamline.errors import SeamlineError
from seamline.limits import MIN_WORDS
from seamline.states import EDITED, HUMAN, MACHINE
from seamline.training import noise
from seamline.training.corpus import Text
from seamline.training.pools import Pool, distinct_runs, opening, pieces

_COMMISSIONED = "commissioned"
# Reflective essays by models far outnumber those by people, who would be accused for it.
_PERSONAL = ("human_statements", "human_blogs", "human_essays")
_TRIES = 200


@dataclass(frozen=True)
class Mix:
    """`kinds` maps the name of each `_Drawer` method to its share of the examples."""

    most_words: int
    kinds: Mapping[str, float]


def draw(texts: Sequence[Text], mix: Mix, count: int, seed: int) -> list[Text]:
    """A larger `count` only adds to the end of a smaller one. `task` holds an example's kind.

    A kind that the texts cannot give is left out.
    """
    drawer, kinds = _Drawer(texts, mix.most_words, seed), dict(mix.kinds)
    examples: list[Text] = []
    while len(examples) < count:
        if not kinds:
            raise SeamlineError("bad_file", "The corpus's texts are too few or short to train on.")
        (kind,) = drawer.rng.choices(list(kinds), list(kinds.values()))
        if example := _long_enough(getattr(drawer, kind)):
            examples.append(replace(noise.add(example, drawer.rng), task=kind))
        else:
            del kinds[kind]
    return examples


def _long_enough(make: Callable[[], Text]) -> Text | None:
    try:
        return next((t for _ in range(_TRIES) if (t := make()).words.sum() >= MIN_WORDS), None)
    except IndexError:
        # One of its pools is empty.
        return None


class _Drawer:
    def __init__(self, texts: Sequence[Text], most_words: int, seed: int) -> None:
        self.rng, self._most_words = random.Random(seed), most_words
        paired = {text.group for text in texts if text.source == _COMMISSIONED}

        def weight(text: Text) -> float:
            return (6 if text.source in _PERSONAL else 1) * (5 if text.group in paired else 1)

        def pool(found: Sequence[Text], weigh: Callable[[Text], float] = lambda _: 1) -> Pool:
            return Pool(found, weigh, self.rng)

        runs = distinct_runs([text for text in texts if text.task != "insert"])
        kinds: dict[object, list[Text]] = defaultdict(list)
        for run in runs:
            kinds[_kind(run)] += pieces(run, most_words)
        self._people, self._edited = pool(kinds[HUMAN], weight), pool(kinds[EDITED])
        # Continuations come in switches too, and most are by older models.
        self._machines = pool(kinds[MACHINE], lambda text: 0.4 if text.task == "continue" else 1)
        self._humanized = pool(kinds["humanized"])
        self._commissioned = pool(kinds[_COMMISSIONED])
        self._inserts = pool([t for t in texts if t.task == "insert" and t.state == MACHINE])
        switching = [t for t in texts if 0 < t.onset < len(t.states) and t.task != "insert"]
        # A longer human opening offers more places for the onset.
        self._switches = pool(switching, lambda text: min(text.onset, 8) ** 1.5)

        self._hosts: dict[str, list[Text]] = defaultdict(list)
        for run in runs:
            if run.state == HUMAN and run.words.sum() >= min(most_words / 3, 250):
                self._hosts[run.group].append(run)
                self._hosts[run.domain].append(run)
        guests = [r for r in runs if r.state == MACHINE and r.task not in ("rewrite", "continue")]
        guests = [r for r in guests if r.group in self._hosts or r.domain in self._hosts]
        self._guests = pool([r for r in guests if r.source != _COMMISSIONED], self._closeness)
        self._commissioned_guests = pool([r for r in guests if r.source == _COMMISSIONED])

    def person(self) -> Text:
        return self._people.deal()

    def excerpt(self) -> Text:
        return self._crop(self._people.deal(), self.rng.randint(60, 260))

    def two_people(self) -> Text:
        """A change of subject and of author, which is no onset."""
        host = self._people.deal()
        other = self.rng.choice(self._hosts.get(host.domain) or [self._people.deal()])
        return self._splice(host, [self._crop(other, self.rng.randint(50, 180))], "middle")

    def edited(self) -> Text:
        return self._edited.deal()

    def machine(self) -> Text:
        return self._crop(self._machines.deal(), self.rng.randint(70, self._most_words * 2 // 3))

    def commissioned(self) -> Text:
        return self._commissioned.deal()

    def humanized(self) -> Text:
        return self._humanized.deal()

    def switch(self) -> Text:
        """A model really took over from a person."""
        text, length = self._switches.deal(), self.rng.randint(5, 13)
        start = max(text.onset - self.rng.randint(1, length - 1), 0)
        return text.cut(start, start + length)

    def insert(self) -> Text:
        """A model's paragraph that was written for its place in a person's document."""
        text = self._inserts.deal()
        spare = max(self._most_words - int(text.words[text.machine].sum()), 100)
        lead = text.words[: text.onset][::-1].cumsum().searchsorted(spare * self.rng.random())
        return opening(
            text.cut(max(text.onset - int(lead) - 1, 0), len(text.states)), self._most_words
        )

    def spliced(self) -> Text:
        """A person's document with passages of a model's text on the same subject."""
        commissioned = self._commissioned_guests and self.rng.random() < 0.45
        guest = (self._commissioned_guests if commissioned else self._guests).deal()
        host = self.rng.choice(self._hosts.get(guest.group) or self._hosts[guest.domain])
        place = self.rng.choice(("start", "middle", "middle", "end", "several"))
        words = self.rng.randint(60, min(self._most_words // 2, 220))
        if place == "several":
            passages = [self._crop(part, words // 2 + 20) for part in pieces(guest, 150)][:3]
        elif place == "middle" or self.rng.random() < 0.3:
            passages = [self._crop(guest, words)]
        else:
            passages = [opening(guest, words) if place == "start" else _ending(guest, words)]
        spliced = self._splice(host, passages, place)
        return replace(spliced, source=guest.source, family=guest.family)

    def _closeness(self, guest: Text) -> float:
        return 3 if guest.group in self._hosts else 1

    def _splice(self, host: Text, passages: Sequence[Text], place: str) -> Text:
        room = max(self._most_words - sum(int(p.words.sum()) for p in passages), 100)
        room = int(room * self.rng.uniform(0.6, 1))
        if place == "start":
            rest = host.cut(self._seam(host, len(host.states) // 4), len(host.states))
            return passages[0].then(opening(rest, room))
        host = self._crop(host, room)
        if place == "end":
            return host.then(passages[0])
        seams = [self._seam(host, len(host.states) - 1) for _ in passages]
        for seam, passage in zip(sorted(seams, reverse=True), passages[::-1], strict=True):
            host = host.cut(0, seam).then(passage).then(host.cut(seam, len(host.states)))
        return host

    def _seam(self, text: Text, latest: int) -> int:
        """A place from 1 to `latest`, mostly between paragraphs."""
        places = range(1, max(latest, 1) + 1)
        between = [i for i, s in zip(places, text.sentences[1:], strict=False) if s in text.openers]
        return self.rng.choice(between if between and self.rng.random() < 0.75 else places)

    def _crop(self, text: Text, words: int) -> Text:
        latest = len(text.states) - len(_ending(text, words).states)
        # People often select from the top, so openings must be seen on both sides.
        start = self._seam(text, latest) if latest and self.rng.random() > 0.3 else 0
        return opening(text.cut(start, len(text.states)), words)


def _kind(run: Text) -> object:
    if run.state == MACHINE and run.source == _COMMISSIONED:
        return _COMMISSIONED
    return run.task if run.state == MACHINE and run.task == "humanized" else run.state


def _ending(text: Text, words: int) -> Text:
    kept = int(text.words[::-1].cumsum().searchsorted(words)) + 1
    return text.cut(max(len(text.states) - kept, 0), len(text.states))
