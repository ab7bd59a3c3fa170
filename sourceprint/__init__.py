"""Sourceprint: did this camera take this photo, and which printer printed this QR code?"""

__version__ = "0.1.0"
