"""Asks an instruction model for the boundary. Nothing is fitted."""

import functools
from typing import Any

import numpy as np
import torch
import transformers

from seamline.arrays import Floats, Ints
from seamline.research.roft.cases import NONE
from seamline.research.roft.method import Task
from seamline.training import cache, fine_tuning
from seamline.training.corpus import Text

_QUESTION = (
    "Here are ten sentences, numbered 0 to 9. A person wrote the first ones, and at some point a "
    "language model may have taken over and written the rest.\n\n{}\n\nWhich is the last sentence "
    "that the person wrote? If the person wrote them all, answer 9."
)
_ANSWER = "The last sentence that the person wrote is number "


@functools.lru_cache(1)
def _load(name: str) -> tuple[Any, Any]:
    network = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    return transformers.AutoTokenizer.from_pretrained(name), network.to(fine_tuning.device()).eval()


@torch.inference_mode()
def _digit_scores(model: str, text: Text) -> Floats:
    """A small model often rambles, so its reply is prefilled and only digits are scored."""
    tokenizer, network = _load(model)
    numbered = "\n".join(f"{i}. {sentence}" for i, sentence in enumerate(text.sentences))
    chat = [{"role": "user", "content": _QUESTION.format(numbered)}]
    prompt = tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
    inputs = tokenizer(prompt + _ANSWER, add_special_tokens=False, return_tensors="pt")
    with fine_tuning.mixed_precision():
        last = network.base_model(**inputs.to(network.device)).last_hidden_state[0, -1]
    logits = network.get_output_embeddings()(last.float())
    return np.array(logits[tokenizer.convert_tokens_to_ids([*map(str, range(NONE))])].tolist())


def by_asking(model: str, task: Task) -> Ints:
    store = task.study.place("answers.sqlite", model, _QUESTION, _ANSWER)
    scores = cache.values(functools.partial(_digit_scores, model), task.test, store, model)
    return np.array([digits.argmax() + 1 for digits in scores])
