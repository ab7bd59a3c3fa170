"""Sourceprint: did this camera take this photo, and which printer printed this QR code?"""

import os

__version__ = "0.2.0"

# Torch's idle threads spin by default. With another program on the cores, such as the server, that
# makes training ten times slower. OpenMP reads this once, when torch is first imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
