"""`sourceprint printer sheet`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sourceprint.media import outputs
from sourceprint.terminal.console import new_app, say

app = new_app()


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


@app.command()
def sheet(
    file: Annotated[Path, typer.Argument(help="The PDF to write.")] = Path("training-sheets.pdf"),
    sheets: Annotated[int, typer.Option(min=1, max=100, help="How many pages.")] = 5,
    paper: Annotated[Paper, typer.Option(case_sensitive=False)] = Paper.A4,
    size: Annotated[
        int, typer.Option(min=10, max=100, help="A code's width in mm: match those in question.")
    ] = 22,
) -> None:
    """Write a PDF of codes to print on each printer and scan for training."""
    from sourceprint.qr.sheet import make_sheets

    pdf, codes = make_sheets(sheets, paper, size)
    outputs.write({file: pdf})
    say(f"Wrote {codes:,} codes to {file}.")
    say("Print it at actual size on each printer, and scan every sheet on one scanner.")
    say("Put the scans in DIR/<printer>/, then run: sourceprint printer train NAME DIR")
