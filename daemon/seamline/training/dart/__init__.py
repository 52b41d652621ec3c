"""Trains the deep check's parser and a user's own classifier."""
