"""Wrappers induced from pages alone."""
