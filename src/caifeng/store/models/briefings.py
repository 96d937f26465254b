"""Briefings, their plans and their templates."""
