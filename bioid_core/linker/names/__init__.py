"""Which name is meant: spellings, nomenclature, and what the paper says a name is."""
