"""From what a person submits to clean sentences that know where they came from."""

from typing import Literal

Skip = Literal[
    "code",
    "table",
    "quotation",
    "references",
    "not_english",
    "no_prose",
    "heading",
    "hidden",
    "ignored",
]
"""Why a passage is not scored."""
