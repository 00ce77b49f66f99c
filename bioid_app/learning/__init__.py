"""The learning loop: from decisions to better models, and how well that works."""
