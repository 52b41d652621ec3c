"""What a training run is made of. The defaults are those of the shipped profiles."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """`material` says how each count is spent."""

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    perplexity_model: str = "HuggingFaceTB/SmolLM2-135M"
    encoder_texts: int = 18000
    second_round_texts: int = 12000
    probe_texts: int = 4000
    held_out_texts: int = 2000
    human_texts: int = 1300
    generated_texts: int = 600
    precision_texts: int = 200


ON_A_BASE = Recipe(
    encoder_texts=0,
    second_round_texts=0,
    probe_texts=700,
    held_out_texts=800,
    human_texts=600,
    generated_texts=200,
)
"""For another perplexity model beside a fitted encoder, as `thorough` is. It is dearer to read."""
