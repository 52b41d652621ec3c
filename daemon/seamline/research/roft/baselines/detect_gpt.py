"""DetectGPT (Mitchell et al., 2023): how much less likely each sentence is, once reworded."""

import functools
import random
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers

from seamline.arrays import Floats, Ints
from seamline.features.views import read_whole
from seamline.research.roft.baselines import learners
from seamline.research.roft.method import Task
from seamline.training import cache, fine_tuning
from seamline.training.corpus import Text

TEXTS = 300
PERTURBATIONS = 4

# Spans of two words, about three words in ten, as in DetectGPT.
_SPAN, _WORDS_A_SPAN = 2, 7
_TOP = 50
_SENTINEL = re.compile(r"<extra_id_(\d+)>")


@functools.lru_cache(1)
def _load(name: str) -> tuple[Any, Any]:
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(name)
    return transformers.AutoTokenizer.from_pretrained(name), network.to(fine_tuning.device()).eval()


def perturbed(model: str, sentences: Sequence[str], count: int) -> list[list[str]]:
    """`count` versions, in each of which the model has filled gaps in every sentence."""
    tokenizer, network = _load(model)
    rng = random.Random(" ".join(sentences))
    torch.manual_seed(rng.getrandbits(32))
    masked = [_masked(sentence, rng) for _ in range(count) for sentence in sentences]
    inputs = tokenizer([text for text, _ in masked], return_tensors="pt", padding=True)
    most = 4 * max(len(gaps) for _, gaps in masked) + 2
    with fine_tuning.mixed_precision():
        outputs = network.generate(
            **inputs.to(network.device), logits_processor=[_draw], max_new_tokens=most
        )
    filled = [
        _filled(text, gaps, re.sub("<pad>|</s>|<unk>", "", answer))
        for (text, gaps), answer in zip(masked, tokenizer.batch_decode(outputs), strict=True)
    ]
    return [filled[at : at + len(sentences)] for at in range(0, len(filled), len(sentences))]


def _draw(_: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
    """Top-k sampling. transformers' own draws a random number for each word in the vocabulary."""
    likeliest = logits.topk(_TOP)
    drawn = likeliest.indices.gather(1, likeliest.values.softmax(1).multinomial(1))
    return torch.zeros_like(logits).scatter(1, drawn, 1)


def _masked(sentence: str, rng: random.Random) -> tuple[str, list[str]]:
    words, kept, gaps = _SENTINEL.sub("", sentence).split(), [], list[str]()
    for at in range(0, len(words), _WORDS_A_SPAN):
        part = words[at : at + _WORDS_A_SPAN]
        if at and len(part) <= _SPAN + 1:
            kept += part
            continue
        start = rng.randint(0, max(len(part) - _SPAN - 1, 0))
        kept += [*part[:start], f"<extra_id_{len(gaps)}>", *part[start + _SPAN :]]
        gaps.append(" ".join(part[start : start + _SPAN]))
    return " ".join(kept), gaps


def _filled(masked: str, gaps: list[str], answer: str) -> str:
    """A gap that the model left empty gets its own words back."""
    _, *pieces = _SENTINEL.split(answer)
    fills = dict(reversed(list(zip(pieces[::2], pieces[1::2], strict=True))))
    filled = _SENTINEL.sub(lambda gap: fills.get(gap[1], "").strip() or gaps[int(gap[1])], masked)
    return filled or "."


def by_curvature(model: str, perturber: str, learner: str, task: Task) -> Ints:
    spec = task.study.describe(model)
    view, rows = task.study.perplexity(spec)

    def scores(text: Text) -> Floats:
        own = read_whole(view, text.sentences)[:, 0]
        versions = perturbed(perturber, text.sentences, PERTURBATIONS)
        others = np.array([read_whole(view, version)[:, 0] for version in versions], np.float32)
        # Not divided by the standard deviation, which is too noisy with so few perturbations.
        rise: Floats = others.mean(axis=0) - own
        return rise

    store = task.study.place("curvature.sqlite", rows.name, perturber, PERTURBATIONS)
    train = [case.text for case in task.study.sample[:TEXTS] if task.keep(case.text)]
    known, asked = (
        np.array(cache.values(scores, part, store, "DetectGPT")) for part in (train, task.test)
    )
    return learners.onsets(learner, train, known, asked)
