"""Working as a group: assignments, agreement, adjudication, tokens, and the care of the store."""
