"""What a training run is made of. The defaults are those of the shipped profiles."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """`material` says how each count is spent."""

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    perplexity_model: str = "HuggingFaceTB/SmolLM2-135M"
    layers: tuple[int, ...] = (8, 15, 22)
    encoder_texts: int = 18000
    second_round_texts: int = 12000
    probe_texts: int = 4000
    held_out_texts: int = 2000
    human_texts: int = 1300
    generated_texts: int = 600
