"""Projects, curators, and who works on what."""
