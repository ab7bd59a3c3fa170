"""`sourceprint report`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sourceprint.cli.results import Cluster, Region, Resume, running
from sourceprint.core.errors import BadInputError
from sourceprint.media import outputs
from sourceprint.terminal.console import Paths, new_app, say, warn

if TYPE_CHECKING:
    from sourceprint import Batch, Finding, PrinterFinding
    from sourceprint.core.models import Card
    from sourceprint.report.cases import Case

app = new_app("Write reports to hand over.")

Out = Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="The HTML file to write.")]
Csv = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE", help="Also write the table as CSV.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace files that already exist.")]
_REPORT = Path("report.html")


@app.command()
def camera(
    name: Annotated[str, typer.Argument(help="An enrolled camera.")],
    paths: Paths,
    out: Out = _REPORT,
    csv: Csv = None,
    method: Annotated[str | None, typer.Option(help="By default, the fingerprint.")] = None,
    region: Region = None,
    gps_and_serial: Annotated[
        bool,
        typer.Option("--gps-and-serial", help="Include each photo's position and serial numbers."),
    ] = False,
    force: Force = False,
    resume: Resume = None,
    cluster: Cluster = None,
) -> None:
    """Check photos against a camera, and write the report."""
    from sourceprint import Batch, Box, Question, Store
    from sourceprint.media.pictures import Picture
    from sourceprint.report import cases

    def case(path: str, data: bytes, finding: "Finding") -> "Case":
        return cases.of_photo(_shown(path, paths), Picture(data), finding)

    question = Question.verify(Store(), name, method, None if region is None else Box.parse(region))
    batch = Batch(question, paths, resume=resume, cluster=cluster, finish=case)
    _write(question.models[0].card, paths, batch, out, csv, private=gps_and_serial, force=force)


@app.command()
def printer(
    name: Annotated[str, typer.Argument(help="A trained printer set.")],
    paths: Paths,
    claimed: Annotated[
        str | None, typer.Option(metavar="PRINTER", help="The printer said to have made them.")
    ] = None,
    out: Out = _REPORT,
    csv: Csv = None,
    force: Force = False,
) -> None:
    """Check the QR codes of scans against a printer set, and write the report."""
    from sourceprint import Batch, Question, Store
    from sourceprint.report import scans
    from sourceprint.screening.tasks import PRINTER

    def case(path: str, data: bytes, finding: "PrinterFinding") -> "Case":
        return scans.of_scan(_shown(path, paths), data, [finding])

    question = Question.of(PRINTER, Store(), name, claimed=claimed)
    batch = Batch(question, paths, finish=case)
    _write(question.models[0].card, paths, batch, out, csv, private=False, force=force)


def _write(
    card: "Card",
    paths: list[str],
    batch: "Batch",
    out: Path,
    csv: Path | None,
    *,
    private: bool,
    force: bool,
) -> None:
    """A file that cannot be used is listed as such, and makes the exit status 1."""
    from sourceprint.report import document, table
    from sourceprint.store import Store

    targets = [out, csv] if csv else [out]
    outputs.check(targets, [*paths, Store().folder, *filter(None, [batch.resume])])
    if not force and (taken := next(filter(os.path.lexists, targets), None)):
        raise BadInputError(f"{taken} already exists: name another file, or add --force.")
    cases = list(_cases(paths, batch))
    if all(case.error for case in cases):
        raise BadInputError("No file could be checked, so there is no report.")
    contents = {out: document.render(cases, [card], private=private)}
    if csv:
        contents[csv] = table.as_csv(cases)
    outputs.write(contents, replace=force)
    for target in contents:
        say(f"Wrote {target}.")
    if any(case.error for case in cases):
        raise typer.Exit(1)


def _cases(paths: list[str], batch: "Batch") -> Iterator["Case"]:
    from sourceprint.report.cases import Case

    with running(batch) as answers:
        for path, case in answers:
            if not isinstance(case, Case):
                case = Case(_shown(path, paths), error=str(case))
            for line in [case.error or "", *case.notes, *(e.reasons[0] for e in case.exhibits)]:
                if line:
                    (warn if case.error else say)(f"{path}: {line}")
            yield case


def _shown(path: str, given: list[str]) -> str:
    """A name from the given folder down: a full path could name the user or a source."""
    top = next(each for each in given if Path(path).is_relative_to(each))
    return str(Path(path).relative_to(Path(top).parent))
