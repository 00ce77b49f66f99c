"""Annotates with several processes or machines, and gives what one process would."""
