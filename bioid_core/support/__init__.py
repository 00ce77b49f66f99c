"""What any layer may use: errors, progress, the data folder, files, HTTP and background jobs."""
