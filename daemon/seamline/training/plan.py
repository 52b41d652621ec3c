"""What a training run is made of. The defaults are those of the shipped profiles."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    """`sample` says how each count is spent."""

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    perplexity_model: str = "HuggingFaceTB/SmolLM2-135M"
    encoder_texts: int = 1000
    second_round_texts: int = 4500
    probe_texts: int = 11000
    held_out_texts: int = 1800
    human_texts: int = 1500
    generated_texts: int = 500
    precision_texts: int = 60
    first_rate: float = 1.5e-4
    second_rate: float = 1e-4
    """The encoder's learning rate in each round."""


ON_A_BASE = Plan(
    encoder_texts=0,
    second_round_texts=0,
    probe_texts=700,
    held_out_texts=160,
    human_texts=450,
    generated_texts=100,
    precision_texts=24,
)
"""For a new perplexity model with an existing encoder. Such a model is slower, so it reads less."""
