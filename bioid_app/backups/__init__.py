"""The care of the data folder: backups, restoring, and moving the store."""
