"""The store: projects, captions, suggestions, and the append-only log of decisions."""
