"""Fine-tunes the small encoder to say who wrote each sentence, and where the author changes."""

import random
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from transformers import AutoModel

from seamline.backbones import encoder_input
from seamline.progress import track
from seamline.storage import replacing
from seamline.training.corpus import Text

_BATCH = 8
_LEARNING_RATE = 2e-4
_SAVE_EVERY_SECONDS = 120

_Example = tuple[list[list[int]], list[bool]]


class Network(nn.Module):
    """Two logits a token: that it is machine text, and that machine text starts at it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        # Dropout costs a fifth of the time on a CPU, and a crop is seldom seen twice.
        self.bert = AutoModel.from_pretrained(
            name, add_pooling_layer=False, hidden_dropout_prob=0, attention_probs_dropout_prob=0
        )
        # Fixed word vectors are cheaper, and keep words the corpus lacks in line with the rest.
        self.bert.embeddings.word_embeddings.requires_grad_(False)
        self.head = nn.Linear(self.bert.config.hidden_size, 2)

    def forward(self, ids: Tensor) -> Tensor:
        logits: Tensor = self.head(self.bert(ids, attention_mask=ids != 0).last_hidden_state)
        return logits


def tokenizer_of(name: str) -> Tokenizer:
    return encoder_input.load_tokenizer(hf_hub_download(name, "tokenizer.json"))


def fit(name: str, texts: Sequence[Text], checkpoint: Path, device: str) -> Network:
    """One pass over `texts`, going on from `checkpoint` if there is one."""
    torch.manual_seed(0)
    tokenizer = tokenizer_of(name)
    network = Network(name).to(device).train()
    optimizer = torch.optim.AdamW([p for p in network.parameters() if p.requires_grad], fused=True)
    batches = _batches([(encoder_input.tokenize(tokenizer, t.sentences), t.machine) for t in texts])
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device, weights_only=True)
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["done"]
    saved, steps = time.monotonic(), len(batches)
    for step in track(range(done, steps), "Fine-tuning the encoder", steps, done):
        warm_up, decay = (step + 1) / (0.05 * steps), (steps - step) / (0.7 * steps)
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(warm_up, decay, 1)
        _loss(network, tokenizer, batches[step], device).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if time.monotonic() - saved > _SAVE_EVERY_SECONDS or step + 1 == steps:
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            with replacing(checkpoint) as draft:
                torch.save({**state, "done": step + 1}, draft)
            saved = time.monotonic()
    return network.cpu().eval()


def _batches(examples: list[_Example]) -> list[list[_Example]]:
    """Batches of like length, so that little is spent on padding."""

    def length(example: _Example) -> int:
        return sum(map(len, example[0]))

    examples = sorted((e for e in examples if length(e) < encoder_input.POSITIONS), key=length)
    batches = [examples[i : i + _BATCH] for i in range(0, len(examples), _BATCH)]
    random.Random(0).shuffle(batches)
    return batches


def _loss(network: Network, tokenizer: Tokenizer, batch: list[_Example], device: str) -> Tensor:
    rows = [torch.tensor(encoder_input.join(tokenizer, sentences)) for sentences, _ in batch]
    ids = nn.utils.rnn.pad_sequence(rows, batch_first=True).to(device)
    losses = []
    for logits, (sentences, labels) in zip(network(ids), batch, strict=True):
        parts = logits[1 : 1 + sum(map(len, sentences))].split(list(map(len, sentences)))
        machine = torch.tensor(labels, dtype=torch.float, device=device)
        loss = cross_entropy(torch.stack([part[:, 0].mean() for part in parts]), machine)
        if len(parts) > 1:
            switch = torch.stack([part[0, 1] for part in parts[1:]]) - 2
            loss = loss + 2 * cross_entropy(switch, (machine[1:] > machine[:-1]).float())
        losses.append(loss)
    return torch.stack(losses).mean()
