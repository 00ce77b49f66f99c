"""Who is working, how they prove it, and what they may do."""
