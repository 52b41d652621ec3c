"""Fitted profiles: which there are, and their format on disk."""
