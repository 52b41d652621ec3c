"""The perplexity model on a CPU: 8-bit ONNX, converted from the hub's weights on first use."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from seamline.arrays import Floats, Ints
from seamline.backbones import converted
from seamline.backbones.causal import CHUNK, CausalSpec
from seamline.backbones.onnx_session import open_session

# Raise this when the graphs change, or users keep their old conversions.
_GRAPH_VERSION = 1
_BLOCKS = 4
_ARCHITECTURES = (("llama", "silu"), ("phi", "gelu_new"))


class OnnxCutModel:
    def __init__(self, spec: CausalSpec, source: Path) -> None:
        path = graphs_folder(spec) / f"cut-{'-'.join(map(str, spec.layers))}.onnx"
        converted.ensure([path], lambda: _convert_cut(spec, source, path))
        self._body = open_session(path)

    def states(self, ids: list[int]) -> Floats:
        padded = np.array([ids + [0] * (-len(ids) % _BLOCKS)], np.int64)
        states: Floats = self._body.run(["states"], {"ids": padded})[0]
        return states[:, : len(ids)]


class OnnxCausalModel:
    def __init__(self, spec: CausalSpec, source: Path) -> None:
        folder = graphs_folder(spec)
        body = folder / f"body-{'-'.join(map(str, spec.layers))}.onnx"
        output_layer = folder / "output-layer.onnx"
        converted.ensure([body, output_layer], lambda: _convert(spec, source, body, output_layer))
        self._body, self._output_layer = open_session(body), open_session(output_layer)

    def run(self, ids: list[int]) -> tuple[Floats, Floats]:
        tokens = np.array(ids, np.int64)
        states, last = self._body.run(None, {"ids": tokens[None]})
        last, targets = last[:, :-1], tokens[1:]
        statistics = np.empty((len(targets), 3), np.float32)
        for start in range(0, len(targets), CHUNK):
            part = slice(start, start + CHUNK)
            logits, probabilities = self._output_layer.run(None, {"last": last[:, part]})
            statistics[part] = token_statistics(logits[0], probabilities[0], targets[part])
        return statistics, states


def token_statistics(logits: Floats, probabilities: Floats, targets: Ints) -> Floats:
    """Surprisal, entropy (both in nats) and rank (from 0) of each target."""
    rows = np.arange(len(targets))
    # The normaliser is read off the likeliest token, whose probability cannot underflow.
    top = logits.argmax(axis=1)
    normaliser = logits[rows, top] - np.log(probabilities[rows, top])
    chosen = logits[rows, targets]
    expected = np.einsum("tv,tv->t", logits, probabilities)
    ranks = [np.count_nonzero(row > value) for row, value in zip(logits, chosen, strict=True)]
    return np.stack([normaliser - chosen, normaliser - expected, ranks], axis=1)


def supports(spec: CausalSpec) -> bool:
    """Only a plain Llama or Phi model in one file has a graph. Any other runs through torch."""
    config = spec.config()
    unusual = any(map(config.get, ("rope_scaling", "attention_bias", "mlp_bias", "qk_layernorm")))
    known = (config.get("model_type"), config.get("hidden_act")) in _ARCHITECTURES
    return known and "rope_theta" in config and not unusual and "model.safetensors" in spec.files


def graphs_folder(spec: CausalSpec) -> Path:
    return spec.own_folder() / f"graphs-{_GRAPH_VERSION}"


@contextlib.contextmanager
def published_weights(spec: CausalSpec, source: Path) -> Iterator[Callable[[str], Floats]]:
    import ml_dtypes  # noqa: F401  (teaches numpy the bfloat16 that the weights are stored in)
    from safetensors import safe_open

    spec.require(source, "model.safetensors")
    with safe_open(source / "model.safetensors", "np") as file:
        yield lambda name: np.asarray(file.get_tensor(name), np.float32)


def _config(spec: CausalSpec) -> dict[str, Any]:
    return {**spec.config(), "bos_token_id": spec.start_token()}


def _convert_cut(spec: CausalSpec, source: Path, path: Path) -> None:
    from seamline.backbones import causal_graph

    config = {**_config(spec), "num_hidden_layers": max(spec.layers)}
    with published_weights(spec, source) as weights:
        causal_graph.write_body(config, weights, spec.layers, path, _BLOCKS)


def _convert(spec: CausalSpec, source: Path, body: Path, output_layer: Path) -> None:
    from seamline.backbones import causal_graph

    with published_weights(spec, source) as weights:
        causal_graph.write_output_layer(spec.config(), weights, output_layer)
        causal_graph.write_body(_config(spec), weights, spec.layers, body)
