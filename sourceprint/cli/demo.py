"""`sourceprint demo`."""

from typing import Annotated

import typer

from sourceprint.terminal.console import new_app, say, warn

app = new_app()


@app.command()
def demo(
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, metavar="N", help="By default, 8501 or the next."),
    ] = None,
    address: Annotated[
        str, typer.Option(help="0.0.0.0 lets a room in. Any but loopback is read-only.")
    ] = "127.0.0.1",
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Serve the demo's models alone, and change nothing.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the demo in a browser.")] = True,
) -> None:
    """Run everything, with simulated cameras, printers and evidence."""
    from sourceprint.demo import running

    running.run(address, port, read_only=read_only, browser=browser, say=say, warn=warn)
