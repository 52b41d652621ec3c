"""Scores methods in domain, with a domain left out, and with a generator left out."""

import json
import sys
from collections import Counter
from collections.abc import Sequence

import numpy as np

from seamline.arrays import Ints
from seamline.profiles.profile import Profile
from seamline.research.roft import figures, profiles
from seamline.research.roft.cases import NONE
from seamline.research.roft.figures import Figures
from seamline.research.roft.method import Method, Task
from seamline.research.roft.study import Study, texts_of
from seamline.storage import write_text
from seamline.training.corpus import Text

KINDS = ("domain", "generator")

_MOST_PARTS = 4
_FEWEST_TEXTS = 20
_NO_PART = ("", "human", "unknown")


def of_method(study: Study, method: Method) -> Figures:
    test = texts_of(study.test)
    found = _onsets(method, Task(study, test))
    return {"title": method.title, "note": method.note, **_in_domain(test, found)}


def of_profile(study: Study, profile: Profile, title: str) -> Figures:
    test, answers = texts_of(study.test), profiles.checked(profile, study, study.test)
    truth = _truth(test)
    mixed = truth < NONE
    # A result's probability assumes equal priors, so both classes get the same total weight.
    evened = 1 / np.where(mixed, mixed.sum(), (~mixed).sum())
    exact = answers.onsets == truth
    reliability = {
        "onset": figures.reliability(answers.onset_probability[mixed], exact[mixed], evened[mixed]),
        "machine text": figures.reliability(answers.probability, mixed * 1, evened),
    }
    found = _in_domain(test, answers.onsets)
    return {"title": title, "note": "", **found, "reliability": reliability}


def _in_domain(test: Sequence[Text], found: Ints) -> Figures:
    truth = _truth(test)
    return {"in_domain": figures.scored(truth, found), "confusion": figures.confusion(truth, found)}


def transfers(study: Study, method: Method) -> Figures:
    """Score each domain and generator twice: trained with its texts, and without them."""
    test = texts_of(study.transfer_test)
    seen, found = _onsets(method, Task(study, test)), {kind: dict[str, Figures]() for kind in KINDS}
    for kind in KINDS:
        for part in parts(study, kind):
            print(f"{method.title}, without {part}", file=sys.stderr)
            own = [i for i, text in enumerate(test) if getattr(text, kind) == part]

            def keep(text: Text, kind: str = kind, part: str = part) -> bool:
                return bool(getattr(text, kind) != part)

            task = Task(study, [test[i] for i in own], keep)
            found[kind][part] = {
                "seen": figures.scored(_truth(task.test), seen[own]),
                "left_out": figures.scored(_truth(task.test), _onsets(method, task)),
            }
    return found


def parts(study: Study, kind: str) -> list[str]:
    """The commonest that have enough test texts, and that leave enough to fit on."""
    tested, fitted = (
        Counter(getattr(case.text, kind) for case in found)
        for found in (study.transfer_test, study.sample)
    )
    # With the only generator left out, no machine text would remain.
    usable = fitted.total() - fitted["human"]
    return [
        part
        for part, count in tested.most_common()
        if part not in _NO_PART
        and count >= _FEWEST_TEXTS
        and 0 < fitted[part] <= usable - _FEWEST_TEXTS
    ][:_MOST_PARTS]


def _onsets(method: Method, task: Task) -> Ints:
    path = task.study.place("onsets.json", method.title, method.identity, task.train, task.test)
    if not path.exists():
        write_text(path, json.dumps(method.onsets(task).tolist()))
    return np.array(json.loads(path.read_bytes()))


def _truth(texts: Sequence[Text]) -> Ints:
    return np.array([text.onset for text in texts])
