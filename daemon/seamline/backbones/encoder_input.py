"""How sentences are laid out for the encoder, in training and in a check alike."""

from collections.abc import Sequence

from tokenizers import Tokenizer

POSITIONS = 512


def tokenize(tokenizer: Tokenizer, sentences: Sequence[str]) -> list[list[int]]:
    """Each sentence's tokens, behind the separator at which the encoder judges a switch."""
    separator = _special(tokenizer, "[SEP]")
    return [[separator, *tokenizer.encode(s, add_special_tokens=False).ids] for s in sentences]


def join(tokenizer: Tokenizer, sentences: Sequence[Sequence[int]]) -> list[int]:
    return [_special(tokenizer, "[CLS]"), *(token for tokens in sentences for token in tokens)]


def load_tokenizer(path: str) -> Tokenizer:
    tokenizer = Tokenizer.from_file(path)
    # The published file cuts at 128 tokens and pads to them.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # "[SEP]" in a checked text is text.
    tokenizer.encode_special_tokens = True
    return tokenizer


def _special(tokenizer: Tokenizer, token: str) -> int:
    if (number := tokenizer.token_to_id(token)) is None:
        raise ValueError(f"The encoder's tokenizer has no {token}.")
    return number
