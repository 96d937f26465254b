"""Wrappers learned from examples."""
