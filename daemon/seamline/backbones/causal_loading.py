"""Loads a perplexity model, whole or cut after the last layer that is read."""

from collections.abc import Sequence
from typing import Protocol

from tokenizers import Tokenizer

from seamline.arrays import Floats
from seamline.backbones import causal_onnx, runtimes
from seamline.backbones.causal import CausalSpec
from seamline.backbones.runtimes import ONNX, Runtime


class CutModel(Protocol):
    def states(self, ids: list[int]) -> Floats:
        """[layer, token, width]"""


class WholeModel(Protocol):
    def run(self, ids: list[int]) -> tuple[Floats, Floats]:
        """Surprisal, entropy and rank of tokens after the first; states [layer, token, width]."""


def cut(spec: CausalSpec, runtime: Runtime) -> CutModel:
    if runtime.precision == ONNX:
        return causal_onnx.OnnxCutModel(spec, spec.fetched())
    runtimes.require(runtime)
    from seamline.backbones.causal_torch import TorchCausalModel

    return TorchCausalModel(spec, runtime, spec.start_token(), cut=True)


def whole(spec: CausalSpec, runtime: Runtime) -> WholeModel:
    if runtime.precision == ONNX:
        return causal_onnx.OnnxCausalModel(spec, spec.fetched())
    runtimes.require(runtime)
    from seamline.backbones.causal_torch import TorchCausalModel

    return TorchCausalModel(spec, runtime, spec.start_token())


def tokenizer(spec: CausalSpec) -> Tokenizer:
    folder = spec.fetched()
    spec.require(folder, "config.json", "tokenizer.json")
    loaded = Tokenizer.from_file(str(folder / "tokenizer.json"))
    loaded.no_truncation()
    loaded.no_padding()
    # "<|endoftext|>" in a checked text is text.
    loaded.encode_special_tokens = True
    return loaded


def tokenize(tokenizer: Tokenizer, sentences: Sequence[str]) -> list[list[int]]:
    spaced = [" " + sentence if i else sentence for i, sentence in enumerate(sentences)]
    return [tokenizer.encode(sentence, add_special_tokens=False).ids for sentence in spaced]
