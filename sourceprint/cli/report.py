"""`sourceprint report`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from sourceprint.cli import sets
from sourceprint.cli.reporting import REPORT, CaseNumber, Csv, Examiner, Force, Out, Report, Source
from sourceprint.cli.results import Cluster, GpsAndSerial, Region, Resume, Together
from sourceprint.core.errors import BadInputError
from sourceprint.media import files
from sourceprint.terminal.console import Paths, new_app

if TYPE_CHECKING:
    from sourceprint import Finding, Inspection, PrinterFinding
    from sourceprint.core.records import Record
    from sourceprint.report.cases import Case

app = new_app("Write reports to hand over.")

Photo = Annotated[str, typer.Argument(metavar="PHOTO")]


@app.command()
def camera(
    name: Annotated[str, typer.Argument(help="An enrolled camera.")],
    paths: Paths,
    method: Annotated[str | None, typer.Option(help="By default, the fingerprint.")] = None,
    together: Together = False,
    region: Region = None,
    out: Out = REPORT,
    csv: Csv = None,
    case: CaseNumber = "",
    examiner: Examiner = "",
    source: Source = "",
    force: Force = False,
    gps_and_serial: GpsAndSerial = False,
    resume: Resume = None,
    cluster: Cluster = None,
) -> None:
    """Check photos or clips against a camera, and write the report."""
    from sourceprint import Batch, Box, Question, Store
    from sourceprint.report import answers, cases, custody

    def finish(path: str, data: bytes, finding: Finding) -> Case:
        return cases.answered(report.of_file(path, data), finding)

    report, answer = (
        Report(paths, out, csv, force, (case, examiner, source), gps_and_serial, resume),
        None,
    )
    question = Question.verify(Store(), name, method, None if region is None else Box.parse(region))
    if together:
        result, named = sets.pool(name, paths, method, region, resume, cluster, shown=report.shown)
        found, answer = _of_each(report, named, result.files), answers.of_set(result)
    else:
        batch = Batch(question, paths, resume=resume, cluster=cluster, finish=finish)
        found = list(report.cases(batch))
    card = question.models[0].card
    options = {"method": card.method, "together": together, "region": region}
    report.write(found, custody.command("camera verify", found, card.name, **options), answer)


@app.command()
def identify(
    photo: Photo,
    out: Out = REPORT,
    csv: Csv = None,
    case: CaseNumber = "",
    examiner: Examiner = "",
    source: Source = "",
    force: Force = False,
    gps_and_serial: GpsAndSerial = False,
) -> None:
    """Search every enrolled camera for a photo, and write the report."""
    import sourceprint
    from sourceprint.report import answers, cases, custody

    report = Report([photo], out, csv, force, (case, examiner, source), gps_and_serial)
    result = sourceprint.identify(data := files.read(photo))
    shown = report.of_file(photo, data)
    command = custody.command("camera identify", [shown])
    if result.finding:
        report.write([answers.identified(result, cases.answered(shown, result.finding))], command)
    else:
        report.write([shown], command, answers.of_search(result, shown))


@app.command()
def compare(
    first: Photo,
    second: Photo,
    out: Out = REPORT,
    csv: Csv = None,
    case: CaseNumber = "",
    examiner: Examiner = "",
    source: Source = "",
    force: Force = False,
    gps_and_serial: GpsAndSerial = False,
) -> None:
    """Ask whether one camera took both photos, and write the report."""
    import sourceprint
    from sourceprint.report import answers, custody

    report = Report([first, second], out, csv, force, (case, examiner, source), gps_and_serial)
    data, shown = [], []
    for path in (first, second):
        try:
            data.append(files.read(path))
            shown.append(report.of_file(path, data[-1]))
        except BadInputError as error:
            raise BadInputError(f"{path}: {error}") from error
    answer = answers.of_comparison(sourceprint.compare(*data), *shown)
    report.write(shown, custody.command("camera compare", shown), answer)


@app.command()
def group(
    paths: Paths,
    out: Out = REPORT,
    csv: Csv = None,
    case: CaseNumber = "",
    examiner: Examiner = "",
    source: Source = "",
    force: Force = False,
    gps_and_serial: GpsAndSerial = False,
) -> None:
    """Sort photos by camera, and write the report."""
    from sourceprint.report import answers, custody

    report = Report(paths, out, csv, force, (case, examiner, source), gps_and_serial)
    result, named = sets.sort(paths, report.shown)
    found = _of_each(report, named, result.files)
    answer = answers.of_grouping(result, {each.sha256: each.preview for each in found})
    report.write(found, custody.command("camera group", found), answer)


@app.command()
def inspect(
    paths: Paths,
    out: Out = REPORT,
    csv: Csv = None,
    case: CaseNumber = "",
    examiner: Examiner = "",
    source: Source = "",
    force: Force = False,
    gps_and_serial: GpsAndSerial = False,
) -> None:
    """Write what each file says of itself."""
    from sourceprint import Batch, Question
    from sourceprint.media.video import opened
    from sourceprint.report import cases, custody
    from sourceprint.screening.tasks import INSPECT

    def finish(path: str, data: bytes, inspection: Inspection) -> Case:
        return cases.of_file(report.shown(path), opened(data), inspection)

    report = Report(paths, out, csv, force, (case, examiner, source), gps_and_serial)
    found = list(report.cases(Batch(Question(INSPECT), paths, finish=finish)))
    report.write(found, custody.command("inspect", found))


@app.command()
def printer(
    name: Annotated[str, typer.Argument(help="A trained printer set.")],
    paths: Paths,
    claimed: Annotated[
        str | None, typer.Option(metavar="PRINTER", help="The printer said to have made them.")
    ] = None,
    out: Out = REPORT,
    csv: Csv = None,
    case: CaseNumber = "",
    examiner: Examiner = "",
    source: Source = "",
    force: Force = False,
) -> None:
    """Check the QR codes of scans against a printer set, and write the report."""
    from sourceprint import Batch, Question, Store
    from sourceprint.report import custody, scans
    from sourceprint.screening.tasks import PRINTER

    def finish(path: str, data: bytes, finding: PrinterFinding) -> Case:
        return scans.of_scan(report.shown(path), data, [finding])

    report = Report(paths, out, csv, force, (case, examiner, source))
    question = Question.of(PRINTER, Store(), name, claimed=claimed)
    found = list(report.cases(Batch(question, paths, finish=finish)))
    report.write(found, custody.command("printer identify", found, name, claimed=claimed))


def _of_each(report: Report, named: Sequence[files.Named], results: Sequence[Record]) -> list[Case]:
    from sourceprint import Failure, Finding
    from sourceprint.core.parallel import cores, in_order
    from sourceprint.report import cases

    def one(pair: tuple[files.Named, Record]) -> Case:
        file, result = pair
        if isinstance(result, Failure):
            return report.of_failure(file.name, result.error)
        shown = report.of_file(file.name, file.read())
        if isinstance(result, Finding):
            return cases.answered(shown, result)
        return replace(shown, inspection=None)

    return list(in_order(one, zip(named, results, strict=True), cores()))
