"""`sourceprint models`."""

from sourceprint.cli.common import new_app

app = new_app("List, switch, remove, export and import models.")
