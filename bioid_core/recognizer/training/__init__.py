"""Fits the recognizer."""
