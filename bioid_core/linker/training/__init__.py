"""Fits the linker."""
