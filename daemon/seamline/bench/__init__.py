"""`seamline bench`: the profiles and their peer, timed side by side."""
