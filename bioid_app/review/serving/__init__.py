"""What the desk in a browser sends and is sent. The browser keeps the curator's place."""
