"""Runs a profile over a text, one window at a time."""

import contextlib
import hashlib
import threading
import time
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import ThreadpoolController

from seamline.backbones.runtimes import Runtime
from seamline.backbones.windows import plan
from seamline.detect import parts, verdict
from seamline.detect.format2.judge import Format2Judge
from seamline.detect.judge import ProfileJudge
from seamline.detect.judgement import Judge
from seamline.detect.placement import Placement
from seamline.detect.result import Result
from seamline.features.columns import Rows
from seamline.features.views import Tokens, View
from seamline.limits import require_within_file_limit, require_within_limit
from seamline.profiles.profile import Profile
from seamline.readers.contents import Contents
from seamline.text.document import count_words, prepare

_REMEMBERED_BYTES = 16_000_000
_REMEMBERED_WINDOWS = 512
# Threads take turns by the window. The limit on BLAS's threads is the whole process's, so the
# lock is too, and one window uses all the cores anyway.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Step:
    """Windows read, and windows in all."""

    done: int
    total: int


class Detector:
    def __init__(self, profile: Profile, order: Sequence[Runtime] = ()) -> None:
        """`order` is the runtimes to try, in place of those that the settings lead to."""
        self.profile = profile
        released = profile.manifest.format == 2
        self.judge: Judge = Format2Judge(profile) if released else ProfileJudge(profile)
        self.placement = Placement(profile, self.judge, order)
        self.seconds: dict[str, float] = defaultdict(float)
        """Time spent in each stage so far."""
        self._numpy_blas = ThreadpoolController().select(user_api="blas")
        # Scores of recent windows by their hash, for a repeated or grown selection. No text.
        self._remembered: OrderedDict[bytes, Rows] = OrderedDict()

    def check(
        self,
        text: str | Contents,
        watch: Callable[[Step], None] = lambda _: None,
        quotations: bool = False,
    ) -> Result:
        steps = self.steps(text, quotations)
        while True:
            try:
                with _ONE_AT_A_TIME:
                    step = next(steps)
            except StopIteration as stop:
                result: Result = stop.value
                return result
            watch(step)

    def steps(
        self, text: str | Contents, quotations: bool = False
    ) -> Generator[Step, None, Result]:
        """Pause before each window. Dropping the generator cancels the check."""
        if isinstance(text, str):
            require_within_limit(len(text))
        else:
            require_within_file_limit(len(text.text))
        while True:
            self.placement.load()
            runtime = self.placement.runtime
            try:
                return (yield from self._steps(text, quotations, self.placement.views, runtime))
            except RuntimeError as error:
                # It starts over, since each precision has a threshold of its own.
                self.placement.give_up(runtime, error)

    def _steps(
        self, text: str | Contents, quotations: bool, views: list[View], runtime: Runtime
    ) -> Generator[Step, None, Result]:
        with self._stage("text"):
            document = prepare(text, quotations)
            if document.unfit:
                return verdict.unjudged(document, self.profile.manifest)
            sentences = self.judge.sentences([passage.text for passage in document.prose])
            tokens = [view.tokenize(sentences) for view in views]
        plans = [plan([*map(len, t)], v.reach) for v, t in zip(views, tokens, strict=True)]
        done, total, rows = 0, sum(map(len, plans)), []
        for view, ids, windows in zip(views, tokens, plans, strict=True):
            scored = []
            for window in windows:
                yield Step(done, total)
                with self._stage(view.name), self._one_blas_thread():
                    read = self._read(view, runtime, ids[window.start : window.end])
                scored.append(read[window.scored])
                done += 1
            rows.append(np.concatenate(scored))
        with self._stage("n-grams and heads"), self._one_blas_thread():
            manifest = self.profile.manifest
            runs = parts.split([count_words(p.text) for p in document.prose], manifest.calibration)
            found = [(run, self.judge(sentences[run], [r[run] for r in rows])) for run in runs]
            return verdict.judged(document, manifest, found, runtime.precision)

    def forget(self) -> None:
        self._remembered.clear()

    def _read(self, view: View, runtime: Runtime, window: Tokens) -> Rows:
        key = hashlib.sha256(repr((view.name, runtime, window)).encode()).digest()
        rows = self._remembered.pop(key, None)
        self._remembered[key] = rows = view.read(window) if rows is None else rows
        while (
            len(self._remembered) > _REMEMBERED_WINDOWS
            or sum(kept.nbytes for kept in self._remembered.values()) > _REMEMBERED_BYTES
        ):
            self._remembered.popitem(last=False)
        return rows

    def _one_blas_thread(self) -> contextlib.AbstractContextManager[object]:
        # The heads are too small to gain from threads, which would spin on through the next window.
        limit: contextlib.AbstractContextManager[object] = self._numpy_blas.limit(limits=1)
        return limit

    @contextlib.contextmanager
    def _stage(self, name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds[name] += time.perf_counter() - began
