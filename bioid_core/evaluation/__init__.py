"""Scores predictions against gold, by the rules of the Bio-ID shared task and beyond them."""
