"""Measuring a camera method on many cameras, as the camera paper and NIST do."""
