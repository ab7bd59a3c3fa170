"""`sourceprint qr`."""

from sourceprint.cli.common import new_app

app = new_app("Find QR codes.")
