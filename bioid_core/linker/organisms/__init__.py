"""Which organism a mention is in."""
