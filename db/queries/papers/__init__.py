"""Articles with their captions and suggestions."""
