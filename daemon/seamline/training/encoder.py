"""Fine-tunes the small encoder to say who wrote each sentence, and where the author changes."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from transformers import AutoModel

from seamline.arrays import Floats
from seamline.backbones import encoder_input
from seamline.families import FAMILIES
from seamline.training import fine_tuning
from seamline.training.corpus import Text

_BATCH = 8
_FIRST_RATE, _LATER_RATE = 2e-4, 1.5e-4
_FAMILY_WEIGHT, _TEACHER_WEIGHT = 0.25, 0.15


@dataclass(frozen=True)
class Lesson:
    text: Text
    taught: Floats | None = None
    """A teacher's `TAUGHT` scores for each sentence, standardised."""


TAUGHT = 4
_Example = tuple[list[list[int]], Lesson]


class Network(nn.Module):
    """Outputs for each token.

    `head`: that it is machine text, and that machine text starts at it. `family`: who generated
    it. `pupil`: what the teacher says of it, which is only there to be learnt from.
    """

    def __init__(self, name: str) -> None:
        super().__init__()
        # Dropout costs a fifth of the time on a CPU, and a crop is seldom seen twice.
        self.bert = AutoModel.from_pretrained(
            name, add_pooling_layer=False, hidden_dropout_prob=0, attention_probs_dropout_prob=0
        )
        # Fixed word vectors are cheaper, and keep words the corpus lacks in line with the rest.
        self.bert.embeddings.word_embeddings.requires_grad_(False)
        self.head = nn.Linear(self.bert.config.hidden_size, 2)
        self.family = nn.Linear(self.bert.config.hidden_size, len(FAMILIES))
        self.pupil = nn.Linear(self.bert.config.hidden_size, TAUGHT)

    def forward(self, ids: Tensor) -> Tensor:
        states = self.bert(ids, attention_mask=ids != 0).last_hidden_state
        return torch.cat([head(states) for head in (self.head, self.family, self.pupil)], dim=2)


def tokenizer_of(name: str) -> Tokenizer:
    return encoder_input.load_tokenizer(hf_hub_download(name, "tokenizer.json"))


def fit(
    name: str, lessons: Sequence[Lesson], checkpoint: Path, device: str, start: Path | None = None
) -> Network:
    """One pass over `lessons`, going on from `checkpoint` if there is one.

    A first round begins with the published weights. A later one begins with the checkpoint `start`,
    and learns the families as well.
    """
    torch.manual_seed(0)
    tokenizer = tokenizer_of(name)
    network = Network(name).to(device).train()
    if start:
        network.load_state_dict(torch.load(start, map_location="cpu", weights_only=True)["network"])
    fine_tuning.run(
        network,
        _batches([(encoder_input.tokenize(tokenizer, x.text.sentences), x) for x in lessons]),
        lambda batch: _loss(network, tokenizer, batch, device, bool(start)),
        _LATER_RATE if start else _FIRST_RATE,
        checkpoint,
        "Fine-tuning the encoder",
    )
    return network.cpu().eval()


def _batches(examples: list[_Example]) -> list[list[_Example]]:
    """Batches of like length, so that little is spent on padding."""

    def length(example: _Example) -> int:
        return sum(map(len, example[0]))

    examples = sorted((e for e in examples if length(e) < encoder_input.POSITIONS), key=length)
    batches = [examples[i : i + _BATCH] for i in range(0, len(examples), _BATCH)]
    random.Random(0).shuffle(batches)
    return batches


def _loss(
    network: Network, tokenizer: Tokenizer, batch: list[_Example], device: str, families: bool
) -> Tensor:
    rows = [torch.tensor(encoder_input.join(tokenizer, sentences)) for sentences, _ in batch]
    ids = nn.utils.rnn.pad_sequence(rows, batch_first=True).to(device)
    losses = []
    for logits, (sentences, lesson) in zip(network(ids), batch, strict=True):
        lengths = list(map(len, sentences))
        parts = logits[1 : 1 + sum(lengths)].split(lengths)
        means = torch.stack([part.mean(dim=0) for part in parts])
        machine = torch.tensor(lesson.text.machine, dtype=torch.float, device=device)
        loss = cross_entropy(means[:, 0], machine)
        if len(parts) > 1:
            switch = torch.stack([part[0, 1] for part in parts[1:]]) - 2
            loss = loss + 2 * cross_entropy(switch, (machine[1:] > machine[:-1]).float())
        if families and machine.any() and lesson.text.family in FAMILIES:
            weights = machine * torch.tensor(lengths, device=device)
            scores = weights @ means[:, 2:-TAUGHT] / weights.sum()
            loss = loss - _FAMILY_WEIGHT * scores.log_softmax(0)[FAMILIES.index(lesson.text.family)]
        if lesson.taught is not None:
            taught = torch.tensor(lesson.taught, dtype=torch.float, device=device)
            loss = loss + _TEACHER_WEIGHT * (means[:, -TAUGHT:] - taught).square().mean()
        losses.append(loss)
    return torch.stack(losses).mean()
