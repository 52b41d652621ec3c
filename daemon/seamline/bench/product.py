"""A profile, as the benchmark runs it."""

import functools
import math
import time
from pathlib import Path

from safetensors import safe_open

from seamline.backbones import hub
from seamline.backbones.windows import plan
from seamline.detect.detector import Detector
from seamline.profiles import catalogue
from seamline.profiles.profile import Profile
from seamline.readers import files
from seamline.report import table
from seamline.submissions.batch import Batch
from seamline.submissions.gathering import Gatherer
from seamline.text.document import prepare

_ASSIGNMENT = "Write eight hundred words on a subject of your choice."


class Product:
    def __init__(self, name: str) -> None:
        self._detector = Detector(Profile(catalogue.named(name)))

    def check(self, text: str) -> dict[str, float]:
        """Seconds in each stage, with no work reused from an earlier check."""
        self._detector.forget()
        self._detector.seconds.clear()
        self._detector.check(text)
        return dict(self._detector.seconds)

    def one_file(self, path: str) -> float:
        """Seconds to read and check it."""
        self._detector.forget()
        began = time.perf_counter()
        (contents,) = files.read(Path(path))
        self._detector.check(contents)
        return time.perf_counter() - began

    def batch(self, folder: str) -> dict[str, float]:
        """Seconds to the first row of its table, and to the last."""
        self._detector.forget()
        began, batch, times = time.perf_counter(), Batch(), []
        for submission in Gatherer().paths([folder]):
            batch.add(submission)
        # Both kinds of passage are looked for and none is left out, so all the words are scored.
        batch.ignore([_ASSIGNMENT], keep=lambda _: True)
        for submission in batch.check(self._detector.check):
            table.row(submission)
            times.append(time.perf_counter() - began)
        return {"first": times[0], "all": times[-1]}

    def operations(self, text: str) -> float:
        sentences = [passage.text for passage in prepare(text).prose]
        total = 0.0
        for view, weights in zip(self._detector.placement.views, self._weights, strict=True):
            lengths = [len(tokens) for tokens in view.tokenize(sentences)]
            total += (
                2 * weights * sum(sum(lengths[w.start : w.end]) for w in plan(lengths, view.reach))
            )
        return total

    @functools.cached_property
    def _weights(self) -> list[int]:
        """How many weights each view multiplies a token by."""
        import onnx

        profile = self._detector.profile
        graph = onnx.load(profile.file("encoder.onnx")).graph
        used = {node.input[1] for node in graph.node if node.op_type == "MatMulIntegerToFloat"}
        counts = [
            sum(math.prod(tensor.dims) for tensor in graph.initializer if tensor.name in used)
        ]
        if spec := profile.manifest.perplexity_model:
            shapes: dict[str, list[int]] = {}
            for name in hub.weights(spec.files):
                with safe_open(spec.fetched() / name, "np") as file:
                    shapes |= {key: file.get_slice(key).get_shape() for key in file.keys()}  # noqa: SIM118
            if profile.manifest.format > 2:
                read = {str(number) for number in range(max(spec.layers))}
                shapes = {key: shapes[key] for key in shapes if read & {*key.split(".")}}
            counts.append(sum(math.prod(shape) for shape in shapes.values() if len(shape) == 2))
        return counts
