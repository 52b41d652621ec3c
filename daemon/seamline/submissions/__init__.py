"""Many writers' texts at once: folders, zips and tables, and the words that they all share."""
