"""The log of decisions, and what is counted in it."""
