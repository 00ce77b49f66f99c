"""The steps of `tools.build_starter`."""
