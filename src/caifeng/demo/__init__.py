"""Fictional sites and their server."""
