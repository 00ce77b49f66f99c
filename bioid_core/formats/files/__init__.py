"""Files as such: folders, archives, images, and telling a format from its content."""
