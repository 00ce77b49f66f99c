"""Fits the models: from nothing, further on a lab's decisions, or as the paper did."""
