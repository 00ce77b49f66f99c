"""What the recognizer and the linker share: weight files, vocabularies, the training loop."""
