"""The deep check (DART; Park, Kim and Kim, 2024): how much meaning survives being rephrased."""
