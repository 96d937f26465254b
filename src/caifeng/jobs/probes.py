"""Looking at a site before it is saved as a source."""
