"""Makes a new index from an old one: with fresh genes and proteins, or in a newer format."""
