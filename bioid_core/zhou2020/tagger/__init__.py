"""The published recognizer. Its plain LSTMs also read the models of release 0.1.0."""
