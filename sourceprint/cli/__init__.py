"""The `sourceprint` command. Commands import what they need when they run, so help is quick."""

from sourceprint.cli import camera
from sourceprint.cli.common import new_app, run

app = new_app("Did this camera take this photo? Which printer printed this QR code?")
app.add_typer(camera.app, name="camera")


def main() -> None:
    run(app, "sourceprint")
