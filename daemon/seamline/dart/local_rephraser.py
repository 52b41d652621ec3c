"""Rephrases with a small instruction model. It runs on the CPU, so that all machines agree."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np
from tokenizers import Tokenizer

from seamline.arrays import Floats
from seamline.backbones.causal import CausalSpec
from seamline.backbones.writer import Draft, Writer
from seamline.dart import rephrasing
from seamline.errors import SeamlineError

# SmolLM2's chat template, after its start token.
_BEFORE = (
    "system\nYou are a helpful AI assistant named SmolLM, trained by Hugging Face<|im_end|>\n"
    "<|im_start|>user\n"
)
_AFTER = "<|im_end|>\n<|im_start|>assistant\n"
_TEMPERATURE, _TOP = 0.7, 40
_LONGEST = 1.5
_MOST_TOKENS = 750


class LocalRephraser:
    def __init__(self, spec: CausalSpec) -> None:
        self.name, folder = spec.name, spec.fetched()
        spec.require(folder, "config.json", "tokenizer.json")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._before, self._after = (self._tokenizer.encode(part).ids for part in (_BEFORE, _AFTER))
        # Treat "<|im_end|>" in a checked text as plain text, not as a special token.
        self._tokenizer.encode_special_tokens = True
        self._writer = Writer(spec)

    def replies(self, texts: Sequence[str], attempt: int) -> Iterator[tuple[int, str]]:
        drafts = []
        for text in texts:
            asked = self._tokenizer.encode(rephrasing.prompt(text)).ids
            if len(asked) > _MOST_TOKENS:
                limit = f"{len(asked):,} tokens, and the rephraser takes {_MOST_TOKENS}"
                raise SeamlineError("too_long", f"The text to rephrase has {limit}.")
            choose = functools.partial(_choose, np.random.default_rng(attempt))
            drafts.append(
                Draft(self._before + asked + self._after, int(_LONGEST * len(asked)), choose)
            )
        places = {id(draft): place for place, draft in enumerate(drafts)}
        for draft in self._writer.write(drafts):
            if draft.done:
                yield places[id(draft)], self._tokenizer.decode(draft.written)


def _choose(rng: np.random.Generator, logits: Floats) -> int:
    likeliest = np.sort(np.argpartition(logits, -_TOP)[-_TOP:])
    return int(likeliest[np.argmax(logits[likeliest] / _TEMPERATURE + rng.gumbel(size=_TOP))])
