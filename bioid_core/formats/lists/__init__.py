"""Lists of captions: tables, JSON, BioC, PubTator and plain text."""
