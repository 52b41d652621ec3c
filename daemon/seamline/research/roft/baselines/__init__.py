"""The RoFT paper's own detectors (Kushnareva et al., 2024)."""
