"""The RoFT paper's experiments, on its own methods and on profiles."""
