"""Putting a decision into sentences and maps."""
