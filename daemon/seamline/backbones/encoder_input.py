"""How sentences are laid out for the encoder, in training and in a check alike."""

from collections.abc import Sequence

from tokenizers import Tokenizer

POSITIONS = 512


def tokenize(tokenizer: Tokenizer, sentences: Sequence[str]) -> list[list[int]]:
    """Each sentence's tokens, behind the separator at which the encoder judges a switch."""
    separator = tokenizer.token_to_id("[SEP]")
    return [[separator, *tokenizer.encode(s, add_special_tokens=False).ids] for s in sentences]


def join(tokenizer: Tokenizer, sentences: Sequence[Sequence[int]]) -> list[int]:
    return [tokenizer.token_to_id("[CLS]"), *(token for tokens in sentences for token in tokens)]


def load_tokenizer(path: str) -> Tokenizer:
    tokenizer = Tokenizer.from_file(path)
    # The published file cuts at 128 tokens and pads to them.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # "[SEP]" in a checked text is text.
    tokenizer.encode_special_tokens = True
    return tokenizer
