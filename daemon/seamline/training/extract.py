"""The third stage: runs the neural models on the examples, and caches their outputs."""

import functools
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from seamline import extras, settings
from seamline.arrays import Floats, Ints
from seamline.backbones import (
    causal_graph,
    causal_loading,
    causal_onnx,
    graph,
    layers,
    runtimes,
    windows,
)
from seamline.backbones.causal import CausalSpec
from seamline.backbones.checksums import sha256
from seamline.backbones.runtimes import FULL, ONNX, QUANTIZED, Runtime
from seamline.errors import SeamlineError
from seamline.features import encoder, hidden_states, topology
from seamline.features.columns import Rows
from seamline.features.probe import LARGEST_STATE
from seamline.features.views import read_whole
from seamline.training import cache
from seamline.training.corpus import Text

STEP = round(LARGEST_STATE / 127, 6)
"""States are kept in 8 bits, since millions of tokens must fit in memory."""
_CODE = (hidden_states, windows, causal_graph, layers, graph)


@dataclass(frozen=True)
class States:
    """The hidden states of one text."""

    levels: NDArray[np.int8]
    """[token, layer * width], in units of `STEP`."""
    lengths: Ints
    """The number of tokens in each sentence."""
    statistics: Floats | None = None
    """The whole model's surprisal, entropy and rank of each token after the first."""

    @property
    def tokens(self) -> Floats:
        return self.levels * np.float32(STEP)


def runnable(spec: CausalSpec) -> dict[str, Runtime]:
    """Each precision that the model can run in here."""
    device = runtimes.device()
    found = [Runtime()] if causal_onnx.supports(spec) else []
    found += [Runtime(device, FULL), Runtime(device, "half")]
    if extras.installed("quantize"):
        found += [Runtime("cuda" if device == "cuda" else "cpu", name) for name in QUANTIZED]
    return {runtime.precision: runtime for runtime in found}


def for_fitting(spec: CausalSpec) -> Runtime:
    possible = runnable(spec)
    if (asked := settings.precision()) == "auto":
        return possible[ONNX if ONNX in possible and runtimes.device() == "cpu" else FULL]
    if asked not in possible:
        message = f"SEAMLINE_PRECISION is {asked}, but here this model runs in: "
        raise SeamlineError("bad_settings", f"{message}{', '.join(possible)}.")
    return possible[asked]


def states(
    spec: CausalSpec, runtime: Runtime, texts: Sequence[Text], work: Path, label: str
) -> Iterator[States]:
    tokenizer = causal_loading.tokenizer(spec)
    model = functools.cache(lambda: causal_loading.cut(spec, runtime))

    def read(text: Text) -> bytes:
        tokens = causal_loading.tokenize(tokenizer, text.sentences)
        lengths, parts = [len(sentence) for sentence in tokens], []
        for window in windows.plan(lengths, hidden_states.REACH):
            ids = [token for sentence in tokens[window.start : window.end] for token in sentence]
            context = sum(lengths[window.start : window.first])
            parts.append(_levels(model().states(ids))[context:])
        return _packed(np.vstack(parts), np.array(lengths))

    path = cache.place(work, "states.sqlite", spec, runtime, STEP, *_CODE)
    for data in cache.each(read, texts, cache.sentences_of, path, label):
        yield States(*_unpacked(data))


def whole_pass(
    spec: CausalSpec, runtime: Runtime, texts: Sequence[Text], work: Path
) -> Iterator[States]:
    """Run each text's first window through the whole model, including the output layer."""
    tokenizer = causal_loading.tokenizer(spec)
    model = functools.cache(lambda: causal_loading.whole(spec, runtime))

    def read(text: Text) -> bytes:
        tokens = causal_loading.tokenize(tokenizer, text.sentences)
        tokens = tokens[: windows.plan([*map(len, tokens)], hidden_states.REACH)[0].end]
        statistics, found = model().run([token for sentence in tokens for token in sentence])
        return _packed(_levels(found), np.array([*map(len, tokens)]), statistics)

    path = cache.place(work, "whole-pass.sqlite", spec, runtime, STEP, *_CODE)
    for data in cache.each(read, texts, cache.sentences_of, path, "The whole model"):
        yield States(*_unpacked(data))


def encoded(
    graph_file: Path,
    tokenizer: Path,
    texts: Sequence[Text],
    work: Path,
    label: str,
    with_topology: bool = True,
) -> list[Rows]:
    view = encoder.EncoderView(graph_file, tokenizer, with_topology)
    inputs = sha256(graph_file), sha256(tokenizer), with_topology, encoder, topology, windows
    path = cache.place(work, "encoded.sqlite", *inputs)
    found = cache.each(
        lambda text: _packed(read_whole(view, text.sentences)),
        texts,
        cache.sentences_of,
        path,
        label,
    )
    return [_unpacked(data)[0] for data in found]


def _levels(found: Floats) -> NDArray[np.int8]:
    return np.asarray(np.rint(hidden_states.by_token(found) / STEP).clip(-127, 127), np.int8)


def _packed(*arrays: Rows) -> bytes:
    file = io.BytesIO()
    for array in arrays:
        np.save(file, array, allow_pickle=False)
    return file.getvalue()


def _unpacked(data: bytes) -> list[Rows]:
    file, arrays = io.BytesIO(data), []
    while file.tell() < len(data):
        arrays.append(np.load(file))
    return arrays
