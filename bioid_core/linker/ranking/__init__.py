"""How likely each candidate is."""
