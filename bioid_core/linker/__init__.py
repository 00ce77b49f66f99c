"""Ranks knowledge-base entries, and "no ID", for each mention."""
