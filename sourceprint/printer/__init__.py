"""Which printer printed a QR code: PSINet, its training, and a print-and-scan simulator."""

import os

# Torch's idle threads spin by default. With another program on the cores, such as the server, that
# makes training ten times slower. OpenMP reads this once, when torch is first imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
