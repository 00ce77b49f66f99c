"""Working as a group: assignments, agreement and adjudication."""
