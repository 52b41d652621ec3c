"""Fine-tunes a T5 model to write AMR, and stores what changed as an adapter."""

import math
import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
import transformers
from safetensors.torch import load_file
from torch import Tensor, nn

from seamline.backbones import hub
from seamline.dart import adapter
from seamline.dart.adapter import Adapter
from seamline.dart.parser import Parser
from seamline.errors import SeamlineError
from seamline.training import cache, fine_tuning
from seamline.training.dart import graphs, smatch

BASE = "google-t5/t5-small"

_RATE = 3e-3
"""Relative to each array's RMS, since T5's differ a hundredfold."""
_PIECES_A_BATCH = 900
_GOLD_REPEATS = 2
_FEWEST_USES = 5
_OTHER_PIECES = 1500
_NOTATION = re.compile(r' :name \( name\b| :[\w-]+(?: \(| ")?| \)|_\d+(?= )|-\d\d(?=[ _])')

_Pair = tuple[list[int], list[int]]


def fit(data: Path, out: Path, work: Path, epochs: int) -> Adapter:
    parts, (commit, files) = graphs.read(data), hub.pin(BASE)
    if not (parts["train"] and parts["test"]):
        raise SeamlineError("bad_file", f"{data} has too few gold graphs to hold some out.")
    source = hub.fetch(BASE, files, commit=commit)
    targets = [entry.target() for entry in parts["train"]]
    uses = Counter(token for target in targets for token in _NOTATION.findall(target))
    known = adapter.tokenizer(source, [])
    # Each of these would otherwise take three or four of the model's own tokens.
    tokens = sorted(t for t, n in uses.items() if n >= _FEWEST_USES and not known.token_to_id(t))
    tokenizer = adapter.tokenizer(source, tokens)
    pairs = [
        (tokenizer.encode(entry.sentence).ids, tokenizer.encode(target).ids)
        for entry, target in zip(parts["train"], targets, strict=True)
        for _ in range(_GOLD_REPEATS if entry.gold else 1)
    ]
    most = adapter.MOST_WORD_PIECES, adapter.MOST_GRAPH_PIECES
    fitting = [pair for pair in pairs if len(pair[0]) <= most[0] and len(pair[1]) <= most[1]]
    spellings = [known.encode(token, add_special_tokens=False).ids for token in tokens]
    torch.manual_seed(0)
    network = _Learner(source, known.get_vocab_size(), spellings, fitting).to(fine_tuning.device())
    checkpoint = cache.place(work, "parser.pt", files, fitting, epochs, _RATE)
    batches, label = _batches(fitting, epochs), "Training the parser"
    fine_tuning.run(network, batches, network, _RATE, checkpoint, label, network.sizes)

    before = load_file(source / "model.safetensors")
    changes = {
        name: (weight.detach().cpu() - before[name]).numpy()
        for name, weight in network.t5.named_parameters()
        if weight.requires_grad
    }
    sha256 = adapter.write_changes(changes, network.added.detach().cpu().numpy(), out)
    recipe = {"epochs": epochs, "examples": len(fitting), "too_long": len(pairs) - len(fitting)}
    made = Adapter(BASE, files, tokens, sha256, recipe, {}, commit)
    parser = Parser(made.merged(out))
    made = replace(made, smatch={p: smatch.of(parser, parts[p]) for p in ("validation", "test")})
    made.save(out)
    return made


def _batches(pairs: Sequence[_Pair], epochs: int) -> list[list[_Pair]]:
    """Batches of similar length, to save on padding, drawn anew for each epoch."""
    rng, batches = random.Random(0), []
    for _ in range(epochs):
        epoch: list[list[_Pair]] = [[]]
        for pair in sorted(pairs, key=lambda pair: len(pair[1]) * rng.uniform(1, 1.1)):
            if len(epoch[-1]) * len(pair[1]) >= _PIECES_A_BATCH:
                epoch.append([])
            epoch[-1].append(pair)
        batches += rng.sample(epoch, len(epoch))
    return batches


class _Learner(nn.Module):
    """T5 with its own word embeddings fixed, and new ones for the notation."""

    def __init__(
        self, source: Path, known: int, spellings: list[list[int]], pairs: Sequence[_Pair]
    ) -> None:
        super().__init__()
        # So few epochs do not overfit, and dropout would take a third of a CPU's time.
        self.t5 = transformers.T5Model.from_pretrained(
            source, dropout_rate=0.0, attn_implementation="eager"
        )
        own = self.t5.shared.weight.requires_grad_(False)
        self.added = nn.Parameter(torch.stack([own[ids].mean(0) for ids in spellings]))
        self.sizes = [p.square().mean().sqrt().item() for p in self.parameters() if p.requires_grad]
        uses = Counter(piece for _, target in pairs for piece in target)
        self._known, self._count = known, known + len(spellings)
        self._common = [piece for piece, _ in uses.most_common(_OTHER_PIECES)]
        # A new token starts as the mean of its old subwords, so those are always sampled.
        self._common += {piece for spelling in spellings for piece in spelling}

    def forward(self, batch: Sequence[_Pair]) -> Tensor:
        device = self.added.device
        words, graph = (
            nn.utils.rnn.pad_sequence([*map(torch.tensor, side)], batch_first=True).to(device)
            for side in zip(*batch, strict=True)
        )
        # The output layer is a quarter of the work, so use a sampled softmax.
        sure = torch.cat([words.ravel(), graph.ravel(), words.new_tensor(self._common)]).unique()
        drawn = torch.randperm(self._count, device=device)[:_OTHER_PIECES]
        pieces = torch.cat([sure, drawn[~torch.isin(drawn, sure)]])
        stands_for = torch.full(pieces.shape, math.log(self._count / _OTHER_PIECES), device=device)
        stands_for[: len(sure)] = 0
        with fine_tuning.mixed_precision():
            states = self.t5(
                inputs_embeds=self._embed(words),
                attention_mask=words > 0,
                decoder_inputs_embeds=self._embed(nn.functional.pad(graph, (1, -1))),
                use_cache=False,
            ).last_hidden_state[graph > 0]
            logits = states * states.shape[1] ** -0.5 @ self._embed(pieces).T
        right = torch.searchsorted(sure, graph[graph > 0])
        return nn.functional.cross_entropy(logits.float() + stands_for, right)

    def _embed(self, pieces: Tensor) -> Tensor:
        own: Tensor = self.t5.shared(pieces.clamp(max=self._known - 1))
        added = nn.functional.embedding((pieces - self._known).clamp(min=0), self.added)
        return torch.where((pieces < self._known)[..., None], own, added)
