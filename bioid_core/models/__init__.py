"""The recognizer and the linker, with their settings and stored versions."""
