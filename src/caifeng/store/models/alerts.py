"""Alerts, their channels, and what was sent."""
