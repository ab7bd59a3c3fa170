"""Sourceprint: did this camera take this photo, and which printer printed this QR code?"""

import os

import lazy_loader

__version__ = "0.2.0"

# The stub beside this file lists the public API. Each name is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# Torch's and NumPy's idle threads spin by default. With another program on the cores, such as the
# server, that makes training ten times slower. Each reads this once, when it is first imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
