"""`sourceprint report`."""

from sourceprint.cli.common import new_app

app = new_app("Write reports to hand over.")
