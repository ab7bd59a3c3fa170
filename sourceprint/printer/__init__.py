"""Which printer printed a QR code: PSINet, its training, and a print-and-scan simulator."""
