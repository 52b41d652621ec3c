"""`seamline eval`: the RoFT paper's experiments, on its methods and on profiles."""
