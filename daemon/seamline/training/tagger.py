"""Fits the tagger and the verdict, on examples that no view was fitted on."""

import random
import zlib
from collections.abc import Sequence

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from seamline.arrays import Floats
from seamline.detect import decoder, passage, tagger
from seamline.detect.evidence import Evidence
from seamline.detect.heads import Scorer
from seamline.detect.tagger import Named
from seamline.errors import SeamlineError
from seamline.features.columns import SURPRISAL, TOPOLOGY, view_of
from seamline.features.network import Network
from seamline.features.ngram_heads import NgramHeads
from seamline.states import EDITED, MACHINE
from seamline.training import boosting, networks
from seamline.training.corpus import Text
from seamline.training.networks import Schedule, Sliding

Seen = tuple[Text, Evidence]

_LAYERS = ((1, 32), (3, 48), (1, len(decoder.SCORES)))
_SCHEDULE = Schedule(epochs=14, batch=1, learning_rate=6e-3, weight_decay=0.1)
_DROPOUT = 0.15
_TEXTS_A_BATCH = 32
_SOURCE_FOLDS = 4
# In the verdict, what it costs to accuse a person, or their edited text, against a miss. Much
# wholly machine text reads as edited, and a higher cost for that lets it pass.
_COST = {MACHINE: 1.0, EDITED: 0.5}
_COST_OF_ACCUSING = 3.0


def fit(seen: Sequence[Seen], ngrams: NgramHeads) -> Scorer:
    if len({text.state == MACHINE for text, _ in seen}) < 2:
        raise SeamlineError("bad_file", "The tagger needs both human texts and machine ones.")
    return with_verdict(fit_tagger(seen), seen, ngrams)


def fit_tagger(seen: Sequence[Seen]) -> Named:
    torch.manual_seed(0)
    features = [tagger.features(evidence) for _, evidence in seen]
    names = tuple(features[0])
    rows = [np.column_stack([found[name] for name in names]) for found in features]
    stacked = np.vstack(rows)
    mean, scale = stacked.mean(axis=0), stacked.std(axis=0) + 1e-3
    inputs = [torch.tensor((matrix - mean) / scale, dtype=torch.float) for matrix in rows]
    states = [torch.tensor(text.states) for text, _ in seen]
    network = Sliding(len(names), _LAYERS, _DROPOUT)

    def loss(batches: list[list[int]]) -> Tensor:
        (batch,) = batches
        lengths = np.array([len(states[i]) for i in batch])
        x, true = (pad_sequence([part[i] for i in batch], True) for part in (inputs, states))
        scores = network(x, torch.arange(x.shape[1]) < torch.from_numpy(lengths)[:, None])
        _, gradient = decoder.loss(scores.detach().numpy(), true.numpy(), lengths)
        return torch.sum(scores * torch.from_numpy(gradient)) / len(batch)

    # Texts of like length go together, so that little is spent on padding.
    rng = random.Random(0)
    order = sorted(range(len(seen)), key=lambda i: len(states[i]) * rng.uniform(1, 1.5))
    batches = [order[at : at + _TEXTS_A_BATCH] for at in range(0, len(order), _TEXTS_A_BATCH)]
    networks.fit(network, batches, loss, _SCHEDULE)
    return Named(names, network.exported(mean, scale))


def with_verdict(fitted: Named, seen: Sequence[Seen], ngrams: NgramHeads) -> Scorer:
    features = [
        passage.features(evidence, decoder.decode(fitted(tagger.features(evidence))), ngrams)
        for _, evidence in seen
    ]
    # Those that trees may only follow upwards come first.
    rising = [name for name in features[0] if name == passage.ODDS or name.endswith("machine")]
    names = (*rising, *(name for name in features[0] if name not in rising))
    rows = np.array([[found[name] for name in names] for found in features])
    labels = [text.state == MACHINE for text, _ in seen]
    weights = np.array([_COST.get(text.state, _COST_OF_ACCUSING) for text, _ in seen])
    linear = _linear(rows, names, labels, weights)
    # Trees would gladly learn the sources by their measures, so they are validated on other ones.
    folds = np.array([zlib.crc32(text.source.encode()) % _SOURCE_FOLDS for text, _ in seen])
    trees = boosting.fit(rows, labels, weights, linear(rows)[:, 0], folds, len(rising))
    return Scorer(fitted, Named(names, linear), trees)


def _linear(rows: Floats, names: Sequence[str], labels: Sequence[bool], weights: Floats) -> Network:
    mean, scale = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    # Surprisal and dimension vary more by genre than by author, so only the trees may use them.
    used = np.array([view_of(name) not in (SURPRISAL, TOPOLOGY) for name in names])
    line = LogisticRegression(C=0.05, max_iter=300)
    line.fit((rows - mean) / scale * used, labels, sample_weight=weights)
    kernel = line.coef_.T[None].astype(np.float16).astype(np.float32)
    return Network(mean, scale, [(kernel, line.intercept_)])
