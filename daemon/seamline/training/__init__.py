"""Fits profiles from a corpus. Needs the extra `train`; nothing but its command imports it."""
