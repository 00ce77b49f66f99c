"""Reviewing an article: what the desk shows, and how its events become decisions."""
