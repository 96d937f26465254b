"""When sources are read."""
