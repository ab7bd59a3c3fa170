"""`sourceprint report`."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from sourceprint import files, outputs
from sourceprint.cli.common import Paths, new_app, say, warn
from sourceprint.errors import BadInputError

if TYPE_CHECKING:
    from sourceprint.models import Card
    from sourceprint.report.cases import Case

Examine = Callable[[str, bytes], "Case"]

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
    gps_and_serial: Annotated[
        bool,
        typer.Option("--gps-and-serial", help="Include each photo's position and serial numbers."),
    ] = False,
    force: Force = False,
) -> None:
    """Check photos against a camera, and write the report."""
    from sourceprint.images import Picture
    from sourceprint.models import verify
    from sourceprint.report import cases
    from sourceprint.store import Store

    store = Store()
    model = store.load(store.find("camera", name, method))

    def examine(file: str, data: bytes) -> "Case":
        picture = Picture(data)
        return cases.of_photo(file, picture, verify(model, picture))

    _write(model.card, paths, examine, out, csv, private=gps_and_serial, force=force)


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
    from sourceprint.printer.identification import identify
    from sourceprint.printer.model import PrinterSet
    from sourceprint.report import scans
    from sourceprint.store import Store

    store = Store()
    model = cast(PrinterSet, store.load(store.find("printer", name)))
    if claimed is not None:
        model.find(claimed)  # an unknown name is refused once, and not for every file

    def examine(file: str, data: bytes) -> "Case":
        return scans.of_scan(file, data, [identify(model, data, claimed=claimed)])

    _write(model.card, paths, examine, out, csv, private=False, force=force)


def _write(
    card: "Card",
    paths: list[str],
    examine: Examine,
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
    outputs.check(targets, [*paths, Store().folder])
    if not force and (taken := next(filter(os.path.lexists, targets), None)):
        raise BadInputError(f"{taken} already exists: name another file, or add --force.")
    cases = list(_cases(paths, examine))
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


def _cases(paths: list[str], examine: Examine) -> Iterator["Case"]:
    """Each is named from the given folder down: a full path could name the user or a source."""
    from sourceprint.report.cases import Case

    for given in paths:
        for found in files.find([given]):
            if found.left_out:
                warn(f"Left out {found.path}: {found.left_out}.")
                continue
            name = str(Path(found.path).relative_to(Path(given).parent))
            try:
                case = examine(name, files.read(found.path))
            except BadInputError as error:
                case = Case(name, error=str(error))
            for line in [case.error or "", *case.notes, *(e.reasons[0] for e in case.exhibits)]:
                if line:
                    (warn if case.error else say)(f"{found.path}: {line}")
            yield case
