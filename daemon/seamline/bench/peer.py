"""The peer: Fast-DetectGPT's criterion (Bao et al., 2024) from one fp32 pass of GPT-2."""

import time

import torch
import transformers
from tokenizers import Tokenizer

from seamline import settings
from seamline.backbones import hub

MODEL = "openai-community/gpt2"


def criterion(logits: torch.Tensor, targets: torch.Tensor) -> float:
    """How many deviations likelier the text is than one sampled from the model itself."""
    logs = logits.log_softmax(dim=-1)
    weighted = logs.exp() * logs
    mean = weighted.sum(dim=-1)
    variance = (weighted * logs).sum(dim=-1) - mean**2
    return float((logs.gather(1, targets[:, None]).sum() - mean.sum()) / variance.sum().sqrt())


class Peer:
    def __init__(self) -> None:
        torch.set_num_threads(settings.threads())
        transformers.logging.disable_progress_bar()
        folder = hub.fetch(MODEL, hub.describe(MODEL))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)

    def tokens(self, text: str) -> list[int]:
        """All that one pass can take. Cutting a longer text only flatters the peer's time."""
        return list(self._tokenizer.encode(text).ids[: self._model.config.n_positions])

    @torch.inference_mode()
    def check(self, text: str) -> dict[str, float]:
        """Seconds in each stage."""
        began = time.perf_counter()
        ids = torch.tensor(self.tokens(text))
        logits = self._model(ids[None], use_cache=False).logits[0]
        read = time.perf_counter()
        criterion(logits[:-1], ids[1:])
        return {"GPT-2": read - began, "criterion": time.perf_counter() - read}

    def operations(self, text: str) -> float:
        matrices = (p for name, p in self._model.named_parameters() if "wpe" not in name)
        return 2.0 * len(self.tokens(text)) * sum(p.numel() for p in matrices if p.ndim == 2)
