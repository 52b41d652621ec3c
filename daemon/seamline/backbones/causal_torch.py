"""The perplexity model through torch and transformers, on any device and in any precision."""

import functools
import logging
from pathlib import Path
from typing import Any

import torch
import transformers

from seamline import settings
from seamline.arrays import Floats
from seamline.backbones import hub
from seamline.backbones.causal import CHUNK, CausalSpec
from seamline.backbones.runtimes import QUANTIZED, Runtime


class TorchCausalModel:
    def __init__(
        self, spec: CausalSpec, runtime: Runtime, start: int | None, cut: bool = False
    ) -> None:
        """`start` is the token that a text is read after, if the model has one."""
        spec.require(source := spec.fetched(), *hub.weights(spec.files))
        # One layer more than is read, since transformers gives the last one's states normalised.
        changes = {"num_hidden_layers": max(spec.layers) + 1} if cut else {}
        self.network = load(source, runtime, **changes)
        self._layers, self._device = spec.layers, runtime.device
        self._start = [] if start is None else [start]

    @torch.inference_mode()
    def states(self, ids: list[int]) -> Floats:
        return self._read(ids)[0]

    def _read(self, ids: list[int]) -> tuple[Floats, torch.Tensor]:
        tokens, first = torch.tensor(self._start + ids, device=self._device), len(self._start)
        output = self.network.base_model(tokens[None], output_hidden_states=True, use_cache=False)
        states = torch.cat([output.hidden_states[layer][:, first:] for layer in self._layers])
        return states.float().cpu().numpy(), output.last_hidden_state[0, first:-1]

    @torch.inference_mode()
    def run(self, ids: list[int]) -> tuple[Floats, Floats]:
        states, last = self._read(ids)
        targets = torch.tensor(ids, device=self._device)[1:, None]
        statistics = torch.empty((len(targets), 3), device=self._device)
        # causal_onnx.token_statistics, done here so that no logits leave the device.
        for start in range(0, len(targets), CHUNK):
            part = slice(start, start + CHUNK)
            # GPT-2's logits lie near -100, where a caller's bfloat16 has steps of half a nat.
            with torch.autocast(self._device, enabled=False):
                logs = self.network.get_output_embeddings()(last[part]).float().log_softmax(-1)
            chosen = logs.gather(1, targets[part])
            columns = [-chosen[:, 0], -(logs.exp() * logs).sum(1), (logs > chosen).sum(1).float()]
            statistics[part] = torch.stack(columns, dim=1)
        return statistics.cpu().numpy(), states


def load(source: Path, runtime: Runtime, **changes: int) -> Any:
    """`changes` are to the model's configuration."""
    torch.set_num_threads(settings.threads())
    transformers.logging.disable_progress_bar()
    dtype = torch.float16 if runtime.precision == "half" else torch.float32
    # Or a cut model lists every weight that it leaves unread.
    transformers.logging.set_verbosity_error()
    read = functools.partial(transformers.AutoModelForCausalLM.from_pretrained, source, **changes)
    if runtime.precision not in QUANTIZED:
        network = read(dtype=dtype).to(runtime.device).eval()
        if runtime == Runtime("cpu", "half"):
            for layer in network.modules():
                if isinstance(layer, torch.nn.Linear):
                    layer.forward = functools.partial(_half_product, layer)  # type: ignore[method-assign]
        return network
    # Or int8 says at every layer of every pass that it takes its inputs in half precision.
    logging.getLogger("bitsandbytes").setLevel(logging.ERROR)
    config = transformers.BitsAndBytesConfig(
        load_in_8bit=runtime.precision == "int8",
        load_in_4bit=runtime.precision == "nf4",
        bnb_4bit_quant_type="nf4",
        bnb_4bit_compute_dtype=dtype,
    )
    return read(dtype=dtype, quantization_config=config, device_map=runtime.device).eval()


def _half_product(layer: torch.nn.Linear, x: torch.Tensor) -> torch.Tensor:
    """Compute an fp16 layer in fp32: the result is the same, and a CPU is four times as fast."""
    bias = None if layer.bias is None else layer.bias.float()
    return torch.nn.functional.linear(x.float(), layer.weight.float(), bias).half()
