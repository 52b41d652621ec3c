"""Fits profiles from a corpus. Needs the extra `train`; only commands and research/ import it."""
