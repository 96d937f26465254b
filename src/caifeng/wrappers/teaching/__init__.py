"""Learning a wrapper from what a user points at on a copy of a page."""
