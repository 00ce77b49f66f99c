"""How many errors an article's answers are expected to hold, and where."""
