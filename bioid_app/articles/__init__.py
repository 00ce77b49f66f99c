"""Projects and their stored articles, and what is settled in them."""
