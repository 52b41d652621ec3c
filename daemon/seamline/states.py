"""Who wrote a sentence. `edited` is a person's sentence that a model reworded."""

STATES = ("human", "edited", "machine")
HUMAN, EDITED, MACHINE = range(len(STATES))
