"""Sentences in, arrays out. Plain functions on arrays, apart from any model."""
