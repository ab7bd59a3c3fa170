"""Sorting a folder by camera, with no references."""
