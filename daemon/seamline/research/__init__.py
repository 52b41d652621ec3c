"""Measurement: the two papers' experiments, and a profile's scores on labelled documents."""
