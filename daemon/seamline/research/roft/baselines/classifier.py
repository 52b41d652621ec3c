"""RoBERTa + SEP: an encoder, fine-tuned to name the onset of sentences that separators divide."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor

from seamline.arrays import Ints
from seamline.progress import track
from seamline.research.roft.cases import NONE
from seamline.research.roft.method import Task
from seamline.training import fine_tuning
from seamline.training.corpus import Text

EPOCHS = 3

_BATCH = 8
_RATE = 4e-5
_POSITIONS = 512


def by_fine_tuning(model: str, task: Task) -> Ints:
    torch.manual_seed(0)
    tokenizer, device = transformers.AutoTokenizer.from_pretrained(model), fine_tuning.device()
    kind = transformers.AutoModelForSequenceClassification
    # Attention dropout would rule out the fused kernel, and take a quarter more time.
    network = kind.from_pretrained(model, num_labels=NONE, attention_probs_dropout_prob=0.0)
    network.to(device).train().get_input_embeddings().requires_grad_(False)
    # The head reads the first token alone, so the last layer need not finish the others.
    last = network.base_model.encoder.layer[-1].attention.output
    last.register_forward_pre_hook(lambda _, inputs: tuple(states[:, :1] for states in inputs))

    def logits(texts: Sequence[Text]) -> Tensor:
        rows = {"input_ids": [joined(tokenizer, text.sentences) for text in texts]}
        with fine_tuning.mixed_precision():
            found: Tensor = network(**tokenizer.pad(rows, return_tensors="pt").to(device)).logits
        return found.float()

    def loss(texts: Sequence[Text]) -> Tensor:
        labels = torch.tensor([text.onset - 1 for text in texts], device=device)
        return torch.nn.functional.cross_entropy(logits(texts), labels)

    train = task.train
    checkpoint = task.study.place("classifier.pt", model, EPOCHS, _RATE, train)
    batches = _batches(train, [len(joined(tokenizer, text.sentences)) for text in train])
    fine_tuning.run(network, batches, loss, _RATE, checkpoint, f"Fine-tuning {model}")
    network.eval()
    with torch.inference_mode():
        return np.array([int(logits([text]).argmax()) + 1 for text in track(task.test, model)])


def joined(tokenizer: Any, sentences: Sequence[str]) -> list[int]:
    """Join with separators, truncating the longest sentences until all ten fit."""
    tokens = tokenizer(list(sentences), add_special_tokens=False, split_special_tokens=True)
    parts = tokens["input_ids"]
    while 1 + sum(len(part) + 1 for part in parts) > _POSITIONS:
        max(parts, key=len).pop()
    return [tokenizer.cls_token_id, *(t for part in parts for t in (*part, tokenizer.sep_token_id))]


def _batches(train: Sequence[Text], tokens: Sequence[int]) -> list[list[Text]]:
    """Batches of similar length, to save on padding, drawn anew for each epoch."""
    rng, batches = random.Random(0), []
    for _ in range(EPOCHS):
        order = [train[i] for i in np.argsort([count * rng.uniform(1, 1.05) for count in tokens])]
        epoch = [order[at : at + _BATCH] for at in range(0, len(order), _BATCH)]
        batches += rng.sample(epoch, len(epoch))
    return batches
