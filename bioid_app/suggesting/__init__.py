"""Runs the models over stored articles, and estimates what they get wrong."""
