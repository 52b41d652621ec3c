"""Fine-tunes the small encoder to say who wrote each sentence, and where the author changes."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, logging

from seamline.arrays import Floats
from seamline.backbones import encoder_input
from seamline.backbones.windows import Reach, plan
from seamline.families import FAMILIES
from seamline.features.encoder import OUTPUTS
from seamline.training import fine_tuning, losses
from seamline.training.corpus import Text

_REACH = Reach(size=224, before=0, after=0)
_BATCH_TOKENS = 1600
_FAMILY_WEIGHT, _TEACHER_WEIGHT = 0.15, 0.7
_AUTHORS = [OUTPUTS.index(name) for name in ("edited", "machine")]
_FAMILIES = [OUTPUTS.index(name) for name in FAMILIES]


@dataclass(frozen=True)
class Lesson:
    text: Text
    taught: Floats | None = None
    """A teacher's log-odds for each sentence: that it is edited, and that it is machine text."""


_Example = tuple[list[list[int]], Lesson]


class Network(nn.Module):
    """Gives `OUTPUTS` for each token."""

    def __init__(self, name: str) -> None:
        super().__init__()
        # Otherwise transformers lists the weights of the pooler, which is not used.
        logging.set_verbosity_error()
        # Dropout costs a fifth of the time on a CPU, and an example is seldom seen twice.
        self.bert = AutoModel.from_pretrained(
            name,
            add_pooling_layer=False,
            hidden_dropout_prob=0,
            attention_probs_dropout_prob=0,
            attn_implementation="eager",
        )
        # Frozen word embeddings are cheaper, and stay consistent with words the corpus lacks.
        self.bert.embeddings.word_embeddings.requires_grad_(False)
        self.head = nn.Linear(self.bert.config.hidden_size, len(OUTPUTS))

    def forward(self, ids: Tensor) -> Tensor:
        with fine_tuning.mixed_precision():
            states = self.bert(ids, attention_mask=ids != 0).last_hidden_state
        logits: Tensor = self.head(states.float())
        return logits


def fit(
    network: Network, tokenizer: Tokenizer, lessons: Sequence[Lesson], rate: float, checkpoint: Path
) -> None:
    """Train for one epoch, resuming from `checkpoint` if it exists."""
    device = fine_tuning.device()
    fine_tuning.run(
        network.to(device).train(),
        _batches([example for lesson in lessons for example in _windows(tokenizer, lesson)]),
        lambda batch: _loss(network, tokenizer, batch, device),
        rate,
        checkpoint,
        "Fine-tuning the encoder",
    )
    network.cpu().eval()


def _windows(tokenizer: Tokenizer, lesson: Lesson) -> Iterator[_Example]:
    tokens = encoder_input.tokenize(tokenizer, lesson.text.sentences)
    for window in plan([*map(len, tokens)], _REACH):
        part = slice(window.start, window.end)
        taught = None if lesson.taught is None else lesson.taught[part]
        yield tokens[part], Lesson(lesson.text.cut(window.start, window.end), taught)


def _batches(examples: list[_Example]) -> list[list[_Example]]:
    """Batches of similar length, to save on padding."""

    def length(example: _Example) -> int:
        return sum(map(len, example[0]))

    batches: list[list[_Example]] = [[]]
    for example in sorted((e for e in examples if length(e) < encoder_input.POSITIONS), key=length):
        if len(batches[-1]) * length(example) > _BATCH_TOKENS:
            batches.append([])
        batches[-1].append(example)
    random.Random(0).shuffle(batches)
    return batches


def _loss(network: Network, tokenizer: Tokenizer, batch: list[_Example], device: str) -> Tensor:
    rows = [torch.tensor(encoder_input.join(tokenizer, sentences)) for sentences, _ in batch]
    padded = network(nn.utils.rnn.pad_sequence(rows, batch_first=True).to(device)).cpu()
    logits = torch.cat([text[1 : len(row)] for text, row in zip(padded, rows, strict=True)])
    lengths = torch.tensor([len(tokens) for sentences, _ in batch for tokens in sentences])
    means = losses.segment_means(logits, lengths)
    labels = losses.Labels.of([lesson.text for _, lesson in batch])
    loss = (
        labels.by_sentence(means[:, _AUTHORS])
        + labels.by_passage(means[:, _AUTHORS]) / 2
        + labels.switches(logits[lengths.cumsum(0) - lengths, OUTPUTS.index("switch")])
        + _FAMILY_WEIGHT * labels.families(means[:, _FAMILIES])
    )
    taught = [lesson.taught for _, lesson in batch if lesson.taught is not None]
    if len(taught) == len(batch):
        teacher = losses.with_human(torch.from_numpy(np.vstack(taught))).softmax(dim=1)
        pupil = losses.with_human(means[:, _AUTHORS])
        loss = loss + _TEACHER_WEIGHT * functional.cross_entropy(pupil, teacher)
    return loss
