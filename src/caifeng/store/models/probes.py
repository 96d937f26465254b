"""Addresses that were looked at before being saved as sources."""
