"""The interface of a method that predicts the onset."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from seamline.arrays import Ints
from seamline.research.roft.study import Study
from seamline.training.corpus import Text

Keep = Callable[[Text], bool]


@dataclass(frozen=True)
class Task:
    """To fit on the texts of the study's sample that `keep` allows, and to answer for `test`."""

    study: Study
    test: Sequence[Text]
    keep: Keep = lambda _: True

    @property
    def train(self) -> list[Text]:
        return [case.text for case in self.study.sample if self.keep(case.text)]


@dataclass(frozen=True)
class Method:
    title: str
    onsets: Callable[[Task], Ints]
    note: str = ""
    """How it is scaled down from the paper's."""
    slow: bool = False
    """Whether each transfer experiment would take it many minutes more."""
    identity: object = None
    """What else its answers depend on, for the cache."""
    on_request: bool = False
    """Whether it runs only when it is named, because its model is large."""
