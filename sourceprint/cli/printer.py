"""`sourceprint printer`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from sourceprint.cli.results import Json, show_all
from sourceprint.terminal.console import Paths, add_script, new_app

if TYPE_CHECKING:
    from sourceprint.printer.results import PrinterFinding

app = new_app("Train on printers, and identify which one printed a QR code.")
add_script(
    app,
    "train",
    "sourceprint.training.train_printer",
    "Learn a set of printers from DIR/<printer>/<scans>, and publish it.",
)


@app.command()
def identify(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The set of printers.")],
    paths: Paths,
    as_json: Json = False,
    claimed: Annotated[
        str | None,
        typer.Option(metavar="PRINTER", help="Also say whether this printer printed each code."),
    ] = None,
) -> None:
    """Say which printer printed each QR code of a scan."""
    from sourceprint import Batch, Question, Store
    from sourceprint.screening.tasks import PRINTER

    question = Question.of(PRINTER, Store(), name, claimed=claimed)
    show_all(Batch(question, paths), _describe, as_json=as_json)


def _describe(finding: PrinterFinding) -> Iterator[str]:
    """Each code's own reasons, then once those that close the reasons of every code."""
    every = [code.reasons for code in finding.codes]
    shared = [r for r in every[0][2:] if all(r in each for each in every)] if every else []
    for number, code in enumerate(finding.codes, 1):
        x, y = code.corners[0]
        payload = "does not decode" if code.payload is None else f"reads “{code.payload}”"
        yield f"Code {number}, on page {code.page} at ({x:.0f}, {y:.0f}), {payload}"
        label = f"{code.verdict.upper()}: " if code.verdict else ""
        yield f"  {label}{code.reasons[0]}"
        yield from (f"  {reason}" for reason in code.reasons[1:] if reason not in shared)
        if code.tpr is not None:
            yield f"  Score {code.score:.2f}: TPR {code.tpr:.1%}, FPR {code.fpr:.1%}."
    yield from (*shared, *finding.reasons)
