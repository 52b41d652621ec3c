"""Draws training examples shaped like selections, in which position gives nothing away."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, groupby

from seamline.errors import SeamlineError
from seamline.limits import MIN_WORDS
from seamline.text.document import count_words
from seamline.training.corpus import Text

_SENTENCES = (4, 12)
_MOST_CHARACTERS = 1900


class _Pool:
    """Texts to draw from. A large group gets less than its share, lest it be learnt by heart."""

    def __init__(self, name: str, texts: list[Text], weight: Callable[[Text], float]) -> None:
        if not texts:
            raise SeamlineError("bad_file", f"The corpus has too few {name} texts to train on.")
        sizes = Counter(text.group for text in texts)
        self.texts = texts
        self._weights = list(accumulate(weight(t) / sizes[t.group] ** 0.5 for t in texts))

    def pick(self, rng: random.Random) -> Text:
        return rng.choices(self.texts, cum_weights=self._weights)[0]


class _Drawer:
    def __init__(self, texts: Sequence[Text], seed: int) -> None:
        self.rng = random.Random(seed)
        runs = distinct_runs(texts)
        # A longer human opening offers more places for the onset.
        switching = [text for text in texts if 0 < text.onset < len(text.sentences)]
        self.switching = _Pool("mixed", switching, lambda text: min(text.onset, 6))
        self.human = _Pool("human", [r for r in runs if not r.machine[0]], _size)
        self.machine = _Pool("machine", [r for r in runs if r.machine[0]], _size)
        self.related: dict[str, list[Text]] = defaultdict(list)
        for run in self.machine.texts:
            self.related[run.group].append(run)

    def kinds(self) -> dict[Callable[[int, int], Text], int]:
        return {
            self.switch: 46,
            self.all_human: 22,
            self.two_humans: 4,
            self.all_machine: 13,
            self.joined: 10,
            self.switch_back: 5,
        }

    def draw(self) -> Text:
        kinds = self.kinds()
        (kind,) = self.rng.choices(list(kinds), list(kinds.values()))
        for _ in range(1000):
            length = self.rng.randint(*_SENTENCES)
            text = kind(length, self.rng.randint(1, length - 1))
            if _fits(text):
                return text
        raise SeamlineError("bad_file", "The corpus's texts are too short to train on.")

    def crop(self, text: Text, length: int) -> Text:
        # People often select from the top, so openings must be seen on both sides.
        latest = max(len(text.sentences) - length, 0)
        start = 0 if self.rng.random() < 0.25 else self.rng.randint(0, latest)
        return text.cut(start, start + length)

    def switch(self, length: int, before: int) -> Text:
        text = self.switching.pick(self.rng)
        start = max(text.onset - before, 0)
        return text.cut(start, start + length)

    def all_human(self, length: int, _before: int) -> Text:
        return self.crop(self.human.pick(self.rng), length)

    def all_machine(self, length: int, _before: int) -> Text:
        return self.crop(self.machine.pick(self.rng), length)

    def two_humans(self, length: int, before: int) -> Text:
        """A change of topic and of author, which is no onset."""
        return self.all_human(before, 0).then(self.all_human(length - before, 0))

    def pair(self) -> tuple[Text, Text]:
        """A human and a machine run, on one subject where the corpus has such a pair."""
        for _ in range(20):
            human = self.human.pick(self.rng)
            if related := self.related.get(human.group):
                return human, self.rng.choice(related)
        return human, self.machine.pick(self.rng)

    def joined(self, length: int, before: int) -> Text:
        human, machine = self.pair()
        # A rewrite's later sentences are the less likely to repeat the person's earlier ones.
        return human.cut(0, before).then(machine.cut(before - length, len(machine.sentences)))

    def switch_back(self, length: int, before: int) -> Text:
        """Machine text first, or in the middle."""
        human, machine = self.pair()
        lead = self.rng.choice([0, before // 2])
        rest = human.cut(lead, lead + length - before)
        return human.cut(0, lead).then(self.crop(machine, before - lead)).then(rest)


class _WholeDrawer(_Drawer):
    """Texts by one author, each family of models as often as the next."""

    def __init__(self, texts: Sequence[Text], seed: int) -> None:
        self.rng = random.Random(seed)
        by_family: dict[str, list[Text]] = defaultdict(list)
        for run in distinct_runs(texts, shortest=2):
            if count_words(" ".join(run.sentences)) >= MIN_WORDS and run.family != "unknown":
                by_family[run.family if run.machine[0] else "human"].append(run)
        if not by_family:
            raise SeamlineError("bad_file", "The corpus's texts are too short to train on.")
        self.pools = [_Pool(name, runs, _small_sources(runs)) for name, runs in by_family.items()]
        self.shares = [max(len(by_family) / 3, 1) if name == "human" else 1 for name in by_family]

    def draw(self) -> Text:
        (pool,) = self.rng.choices(self.pools, self.shares)
        for _ in range(1000):
            text = self.crop(pool.pick(self.rng), self.rng.randint(3, 14))
            if _fits(text):
                return text
        raise SeamlineError("bad_file", "The corpus's texts are too short to train on.")


class _HumanDrawer(_Drawer):
    def __init__(self, texts: Sequence[Text], seed: int) -> None:
        self.rng = random.Random(seed)
        runs = [run for run in distinct_runs(texts) if not run.machine[0]]
        self.human = _Pool("human", runs, _small_sources(runs))

    def kinds(self) -> dict[Callable[[int, int], Text], int]:
        return {self.all_human: 5, self.two_humans: 1}


class _ParagraphDrawer(_Drawer):
    """A machine paragraph that a person's text follows, and mostly precedes too."""

    def kinds(self) -> dict[Callable[[int, int], Text], int]:
        return {self.paragraph: 1}

    def paragraph(self, _length: int, _before: int) -> Text:
        human, machine = self.pair()
        lead = self.rng.choice((0, 2, 3, 4)) if len(human.sentences) > 5 else 0
        middle = self.crop(machine, self.rng.randint(3, 5))
        return human.cut(0, lead).then(middle).then(human.cut(lead, lead + self.rng.randint(2, 5)))


def _small_sources(texts: Sequence[Text]) -> Callable[[Text], float]:
    """A weight by which a small source gets more than its share."""
    sizes = Counter(text.source for text in texts)
    return lambda text: sizes[text.source] ** -0.5


def _fits(text: Text) -> bool:
    joined = " ".join(text.sentences)
    return count_words(joined) >= MIN_WORDS and len(joined) <= _MOST_CHARACTERS


def _size(text: Text) -> float:
    return min(len(text.sentences), 12)


def distinct_runs(texts: Sequence[Text], shortest: int = 3) -> list[Text]:
    """Stretches by one author. A human opening that many records share counts once."""
    runs: dict[tuple[bool, str], Text] = {}
    for text in texts:
        start = 0
        for machine, group in groupby(text.machine):
            run = text.cut(start, start := start + len(list(group)))
            key = (machine, " ".join(run.sentences[:2]))
            known = len(runs[key].sentences) if key in runs else shortest - 1
            if len(run.sentences) > known:
                runs[key] = run
    return list(runs.values())


def draw(texts: Sequence[Text], count: int, seed: int) -> list[Text]:
    """A larger `count` only adds to the end of a smaller one."""
    drawer = _Drawer(texts, seed)
    return [drawer.draw() for _ in range(count)]


def draw_whole(texts: Sequence[Text], count: int, seed: int) -> list[Text]:
    """As `draw`, but each is by one author: a person or, three times in four, a model."""
    drawer = _WholeDrawer(texts, seed)
    return [drawer.draw() for _ in range(count)]


def draw_human(texts: Sequence[Text], count: int, seed: int) -> list[Text]:
    """As `draw`, but all are human. One in six is two people's texts, spliced."""
    if not texts:
        return []
    drawer = _HumanDrawer(texts, seed)
    return [drawer.draw() for _ in range(count)]


def draw_paragraphs(texts: Sequence[Text], count: int, seed: int) -> list[Text]:
    """As `draw`, but in each the machine text ends before the text does."""
    drawer = _ParagraphDrawer(texts, seed)
    return [drawer.draw() for _ in range(count)]
