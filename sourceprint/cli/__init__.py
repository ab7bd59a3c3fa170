"""The `sourceprint` command."""

from sourceprint.terminal import process


def main() -> None:
    process.end_quietly_on_interrupt()  # before the imports, which take a moment
    from sourceprint.cli.commands import app
    from sourceprint.terminal.console import run

    run(app, "sourceprint")
