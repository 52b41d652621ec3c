"""The DART paper's experiment, and other features from the same AMR graphs."""
