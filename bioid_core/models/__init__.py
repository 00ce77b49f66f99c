"""A recognizer and a linker as one model: its settings, training and stored versions."""
