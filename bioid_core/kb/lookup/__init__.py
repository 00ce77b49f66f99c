"""Finding entries by name or identifier."""
