"""From captions and their annotations to files."""
