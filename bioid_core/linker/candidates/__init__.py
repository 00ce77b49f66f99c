"""Which entries a name may stand for."""
