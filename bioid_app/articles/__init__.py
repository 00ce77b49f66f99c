"""Projects and their articles: adding them, suggesting for them, and what is settled in them."""
