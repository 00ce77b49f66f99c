"""Makes a new version of the knowledge base from the providers' files, local or downloaded."""
