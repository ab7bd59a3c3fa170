"""Cameras, told apart by the fixed pattern (PRNU) that a sensor leaves in every photo."""
