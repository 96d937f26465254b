"""Keys for other programs."""
