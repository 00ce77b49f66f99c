"""What the pages share: the server, the session, and the review desk."""
