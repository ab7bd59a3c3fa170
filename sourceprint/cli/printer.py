"""`sourceprint printer`."""

from sourceprint.cli.common import new_app

app = new_app("Train on printers, and identify which one printed a QR code.")
