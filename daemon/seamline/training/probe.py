"""Fits the networks that read a perplexity model's states."""

import random
import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from seamline.arrays import Floats
from seamline.backbones import bfloat16
from seamline.families import FAMILIES
from seamline.features.hidden_states import sentence_means
from seamline.features.network import Network
from seamline.features.probe import OPENING_TOKENS, OPINIONS, SWITCHES, Probe
from seamline.training import losses, mixtures, networks
from seamline.training.corpus import Text
from seamline.training.extract import STEP, States
from seamline.training.networks import Schedule, Sliding

Read = tuple[Text, States]


_TOKEN_LAYERS = ((1, 224), (3, 144))
# Dropout rates, for the sentences' features and for the hidden states' channels.
_DROPOUT, _MASKED = 0.15, 0.15
SCHEDULE = Schedule(epochs=4, batch=16, learning_rate=1.3e-3, weight_decay=0.5)
GOING_ON = Schedule(epochs=1.5, batch=16, learning_rate=4e-4, weight_decay=0.5)
_IMITATED_TEXTS = 700
_EXIT_LAYERS = ((1, 96), (3, 64), (1, 2))
_EXIT_SCHEDULE = Schedule(epochs=6, batch=4, learning_rate=1e-3, weight_decay=0.3)
_FEWEST_WORDS = 25


class Standard:
    """Converts 8-bit hidden states to standardised floats."""

    def __init__(self, found: Sequence[States]) -> None:
        sample = np.vstack([states.levels[1::4] for states in found[:400]]).astype(np.float32)
        centre, spread = sample.mean(axis=0).round(), sample.std(axis=0) + 1
        with bfloat16.where_faster("cpu"):
            self._kind = (torch.ones(1, 1) @ torch.ones(1, 1)).dtype
        self._centre = torch.from_numpy(centre).to(self._kind)
        self._gain = torch.from_numpy(1 / spread).to(self._kind)
        self.mean: Floats = centre * STEP
        self.scale: Floats = STEP / self._gain.float().numpy()

    def __call__(self, found: Sequence[States], masked: float = 0) -> Tensor:
        levels = torch.cat([torch.from_numpy(states.levels) for states in found]).to(self._kind)
        return levels.sub_(self._centre).mul_(functional.dropout(self._gain, masked))


class Authorship(nn.Module):
    """The parts of a probe that are fitted on who wrote each sentence."""

    def __init__(self, found: Sequence[States]) -> None:
        super().__init__()
        torch.manual_seed(0)
        self._standard, width = Standard(found), _TOKEN_LAYERS[-1][1]
        self.tokens = Sliding(found[0].levels.shape[1], _TOKEN_LAYERS)
        self.opinions = Sliding(width, [(1, len(OPINIONS))])
        self.switches = Sliding(3 * width, [(1, 48), (1, len(SWITCHES))])

    def fit(
        self,
        read: Sequence[Read],
        schedule: Schedule,
        after_epoch: Callable[[], None] = lambda: None,
    ) -> None:
        networks.fit(self, read, self._loss, schedule, after_epoch)

    def imitate(self, teacher: Probe, pairs: Iterable[tuple[States, States]]) -> None:
        """Start as `teacher`, which reads the first of each pair of states.

        A linear map from these states to its features needs no labels, and so a model that is dear
        to read gains from all the text that a cheaper one has read.
        """
        first = replace(teacher.tokens, layers=teacher.tokens.layers[:1])
        self.tokens.take(teacher.tokens)
        layer, width = self.tokens.linear[0], len(self._standard.mean) + 1
        squares, products = torch.zeros(width, width), torch.zeros(width, len(layer.bias))
        for theirs, own in islice(pairs, _IMITATED_TEXTS):
            x = functional.pad(self._standard([own]).float(), (0, 1), value=1)
            squares.addmm_(x.T, x)
            products.addmm_(x.T, torch.from_numpy(first(theirs.tokens)))
        solved = torch.linalg.solve(squares + 0.02 * squares[-1, -1] * torch.eye(width), products)
        layer.weight.data, layer.bias.data = solved[:-1].T.contiguous(), solved[-1]
        self.opinions.take(teacher.opinions)
        self.switches.take(teacher.switches)

    @torch.no_grad()
    def machine(self, found: Sequence[States]) -> list[Floats]:
        """Each sentence's score, as a passage averages it."""
        column = OPINIONS.index("passage machine")
        return [self([states])[0][:, column].numpy() for states in found]

    def probe(self, families: Network, exit: Network) -> Probe:
        tokens = self.tokens.exported(self._standard.mean, self._standard.scale)
        return Probe(tokens, self.opinions.exported(), self.switches.exported(), families, exit)

    def forward(self, found: Sequence[States]) -> tuple[Tensor, Tensor]:
        """`OPINIONS` and `SWITCHES` for the texts' sentences, in a row."""
        with bfloat16.where_faster("cpu"):
            x = self._standard(found, _MASKED if self.training else 0)
            features = self.tokens(x).relu().float()
        lengths = torch.cat([torch.from_numpy(states.lengths) for states in found])
        opening = torch.cat([torch.arange(length) < OPENING_TOKENS for length in lengths.tolist()])
        means = losses.segment_means(features, lengths)
        openings = losses.segment_means(features[opening], lengths.clamp(max=OPENING_TOKENS))
        later = torch.cat([torch.arange(len(states.lengths)) > 0 for states in found])
        around = torch.cat([means, openings, means.roll(1, 0) * later[:, None]], dim=1)
        around = functional.dropout(around, _DROPOUT, self.training)
        return self.opinions(around[:, : means.shape[1]]), self.switches(around)

    def _loss(self, batch: list[Read]) -> Tensor:
        opinions, switches = self([states for _, states in batch])
        labels = losses.Labels.of([text for text, _ in batch])
        by_sentence, by_passage = opinions.chunk(2, dim=1)
        onsets, ends = switches.unbind(dim=1)
        return (
            labels.by_sentence(by_sentence)
            + labels.by_passage(by_passage)
            + (labels.switches(onsets) + labels.switches(ends, back=True)) / 2
        )


def families(read: Sequence[Read]) -> Network:
    texts, pooled = [], []
    for text, states in read:
        if text.family in FAMILIES and text.words[text.machine].sum() >= _FEWEST_WORDS:
            texts.append(text)
            machine = states.levels[np.repeat(text.machine, states.lengths)]
            pooled.append(machine.mean(axis=0, dtype=np.float32) * np.float32(STEP))
    means = np.array(pooled, np.float32).reshape(-1, read[0][1].levels.shape[1])
    return mixtures.fit(means, texts, shrinkage=1.5)


def early_exit(passes: Sequence[States]) -> tuple[Network, float]:
    """Fit the surprisal estimator, and give its sentence-level correlation on a held-out tenth."""
    torch.manual_seed(0)
    passes = random.Random(0).sample(passes, len(passes))
    kept_back, fitted = passes[: -(-len(passes) // 10)], passes[len(passes) // 10 :]
    standard, network = Standard(fitted), Sliding(passes[0].levels.shape[1], _EXIT_LAYERS)

    def loss(batch: list[States]) -> Tensor:
        with bfloat16.where_faster("cpu"):
            guessed = network(standard(batch, masked=0.1))
        truth = torch.from_numpy(np.vstack([_statistics(states) for states in batch]))
        return functional.mse_loss(guessed.float(), truth)

    networks.fit(network, fitted, loss, _EXIT_SCHEDULE)
    exit = network.exported(standard.mean, standard.scale)
    means = [
        sentence_means(np.column_stack([exit(s.tokens)[:, 0], _statistics(s)[:, 0]]), [*s.lengths])
        for s in kept_back
    ]
    return exit, round(statistics.correlation(*np.vstack(means).T.tolist()), 3)


def _statistics(states: States) -> Floats:
    assert states.statistics is not None
    # The first token has no context, so its surprisal says nothing about the author.
    known = states.statistics[:, :2]
    return np.vstack([known.mean(axis=0), known])
