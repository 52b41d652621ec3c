"""Fits and measures the deep check: its parser and its classifier."""
