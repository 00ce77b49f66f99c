"""Runs the paper's experiments on a stated budget: Tables 3 and 4 and the learning curves."""
