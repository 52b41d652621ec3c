"""Scores a profile on labelled documents."""
