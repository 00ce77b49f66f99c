"""Word vectors and contextual representations, for both the recognizer and the linker."""
