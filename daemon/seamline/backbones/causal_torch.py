"""The perplexity model in full precision through torch and transformers: CUDA, MPS or the CPU."""

from pathlib import Path

import torch
import transformers

from seamline import settings
from seamline.arrays import Floats
from seamline.backbones.causal import CHUNK, CausalSpec
from seamline.errors import SeamlineError


class TorchCausalModel:
    def __init__(self, spec: CausalSpec, source: Path, device: str) -> None:
        present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
        if not present.get(device, True):
            raise SeamlineError("model_unavailable", f"torch finds no {device} device here.")
        spec.require(source, "model.safetensors")
        torch.set_num_threads(settings.threads())
        transformers.logging.disable_progress_bar()
        model = transformers.AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
        self._model = model.to(device).eval()
        self._layers = spec.layers
        self.device = device

    @torch.inference_mode()
    def run(self, ids: list[int]) -> tuple[Floats, Floats]:
        tokens = torch.tensor([self._model.config.bos_token_id, *ids], device=self.device)
        output = self._model.base_model(tokens[None], output_hidden_states=True, use_cache=False)
        states = torch.cat([output.hidden_states[layer][:, 1:] for layer in self._layers])
        last, targets = output.last_hidden_state[0, 1:-1], tokens[2:, None]
        statistics = torch.empty((len(targets), 3), device=self.device)
        # features.surprisal.token_statistics, done here so that no logits leave the device.
        for start in range(0, len(targets), CHUNK):
            part = slice(start, start + CHUNK)
            logs = self._model.get_output_embeddings()(last[part]).log_softmax(-1)
            chosen = logs.gather(1, targets[part])
            columns = [-chosen[:, 0], -(logs.exp() * logs).sum(1), (logs > chosen).sum(1).float()]
            statistics[part] = torch.stack(columns, dim=1)
        return statistics.cpu().numpy(), states.cpu().numpy()
