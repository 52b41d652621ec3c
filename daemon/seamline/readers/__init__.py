"""A reader for each kind of file: bytes in, and blocks of text out, each with its role."""
