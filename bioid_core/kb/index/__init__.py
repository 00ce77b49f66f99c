"""The knowledge base on disk: one SQLite file for each version."""
