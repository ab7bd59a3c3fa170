"""`sourceprint serve`."""

from sourceprint.cli.common import new_app

app = new_app()
