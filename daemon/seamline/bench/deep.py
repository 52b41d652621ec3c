"""The deep check, as the benchmark runs it."""

import itertools
import time

from seamline.dart.choices import Choices
from seamline.dart.deep_check import DeepCheck


class Deep:
    def __init__(self) -> None:
        self._deep = DeepCheck(Choices.load())

    def check(self, text: str) -> dict[str, float]:
        """Seconds in each stage."""
        marks: list[tuple[str, float]] = []
        self._deep.check(text, [], lambda stage: marks.append((stage, time.perf_counter())))
        pairs = itertools.pairwise([*marks, ("", time.perf_counter())])
        return {stage.replace("_", " "): end - start for (stage, start), (_, end) in pairs}
