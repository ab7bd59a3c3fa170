"""Train a set of printers and publish it: `python -P -m sourceprint.training.train_printer`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from sourceprint import train_printers
from sourceprint.core.errors import BadInputError
from sourceprint.printer.details import Architecture
from sourceprint.terminal.console import new_app, run

from .publishing import Activate, Note, Simulated, publish

app = new_app()


@app.command()
def main(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A name for the set of printers.")],
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A folder of scans for each printer.")
    ],
    note: Note = "",
    simulated: Simulated = False,
    activate: Activate = False,
    twins: Annotated[
        list[str] | None,
        typer.Option(metavar="A/B", help="Printers that are units of one model. Can be repeated."),
    ] = None,
    paper: Annotated[
        bool, typer.Option("--paper", help="Resize, split and train as the PSINet paper does.")
    ] = False,
    block: Annotated[int, typer.Option(min=40, max=96, help="Pixels along a block's side.")] = 64,
    kernel: Annotated[int, typer.Option(min=1, max=11, help="The first kernel's side.")] = 5,
    depth: Annotated[int, typer.Option(min=1, max=6, help="Bottleneck residual blocks.")] = 1,
    steps: Annotated[
        int | None, typer.Option(min=10, help="Batches to train on. [default: 400 a printer]")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="For the split and the weights.")] = 0,
) -> None:
    """Learn a set of printers from DIR/<printer>/<scans>, and publish it."""
    groups = [each.split("/") for each in twins or ()]
    if any(len(set(group)) < 2 for group in groups):
        raise BadInputError("--twins takes two or more printers with a slash between: A/B.")
    if paper and steps:
        raise BadInputError("--steps does not apply to --paper, which trains for 30 epochs.")
    publish(
        partial(
            train_printers,
            name,
            folder,
            activate=activate,
            note=note,
            simulated=simulated,
            twins=groups,
            recipe="paper" if paper else "default",
            architecture=Architecture(block=block, kernel=kernel, depth=depth),
            steps=steps,
            seed=seed,
        )
    )


if __name__ == "__main__":
    run(app, "sourceprint printer train")
