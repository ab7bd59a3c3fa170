"""`sourceprint camera`."""

import logging
import os
import signal
import warnings
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sourceprint.cli.common import (
    Json,
    Paths,
    add_script,
    new_app,
    show,
    show_each,
    show_error,
    warn,
)
from sourceprint.errors import BadInputError

if TYPE_CHECKING:
    from sourceprint.files import Found
    from sourceprint.findings import Comparison, Finding, Identification
    from sourceprint.screening.batch import Batch
    from sourceprint.screening.question import Answer, Question

app = new_app("Enroll cameras, and check photos against them.")
add_script(
    app,
    "enroll",
    "sourceprint.training.enroll_camera",
    "Learn a camera from its photos, and publish it.",
)

Resume = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Keep results in this file, and go on from those it holds."),
]
Cluster = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS", help="Send the photos and fingerprints to this Dask scheduler to check."
    ),
]


@app.command()
def verify(
    name: Annotated[str, typer.Argument(metavar="NAME", help="An enrolled camera.")],
    paths: Paths,
    as_json: Json = False,
    method: Annotated[str | None, typer.Option(help="By default, the fingerprint.")] = None,
    resume: Resume = None,
    cluster: Cluster = None,
) -> None:
    """Did this camera take these photos?"""
    from sourceprint.screening.question import Question
    from sourceprint.store import Store

    _screen(Question.verify(Store(), name, method), paths, resume, cluster, as_json=as_json)


@app.command()
def identify(
    paths: Paths, as_json: Json = False, resume: Resume = None, cluster: Cluster = None
) -> None:
    """Which enrolled camera, if any, took these photos?"""
    from sourceprint.screening.question import Question
    from sourceprint.store import Store

    _screen(Question.identify(Store()), paths, resume, cluster, as_json=as_json)


@app.command()
def compare(
    first: Annotated[str, typer.Argument(metavar="PHOTO")],
    second: Annotated[str, typer.Argument(metavar="PHOTO")],
    as_json: Json = False,
) -> None:
    """Did one camera take both photos? Needs no enrollment."""
    from sourceprint.camera import comparison
    from sourceprint.camera.subject import Subject
    from sourceprint.images import Picture

    subjects = []
    for path in (first, second):
        try:
            subjects.append(Subject(Picture.read(path)))
        except BadInputError as error:
            show_error(path, error, as_json=as_json)
    if len(subjects) < 2:
        raise typer.Exit(1)
    result = comparison.compare_decoded(*subjects)
    show(first, result, _comparison_lines, as_json=as_json, other_file=second)


def _screen(
    question: "Question",
    paths: list[str],
    resume: Path | None,
    cluster: str | None,
    *,
    as_json: bool,
) -> None:
    from sourceprint.screening.batch import Batch

    if cluster is not None:
        _silence_dask()
    batch = Batch(question, paths, resume=resume, cluster=cluster)
    # An ordinary exit would wait for the checks under way, and a search takes many seconds.
    try:
        with batch:
            if batch.cluster and not batch.cluster.encrypted:
                warn("This cluster does not use TLS: photos and fingerprints travel unencrypted.")
            with closing(_with_progress(batch)) as outcomes:
                failed = show_each(outcomes, _lines, as_json=as_json)
    except BrokenPipeError:
        os._exit(128 + signal.SIGPIPE)
    except KeyboardInterrupt:
        with suppress(BrokenPipeError, KeyboardInterrupt):
            advice = "run the same command to go on" if resume else "only --resume keeps results"
            warn(f"Interrupted at file {batch.done + 1:,}: {advice}.")
        os._exit(128 + signal.SIGINT)
    if batch.done > 1 or resume:
        warn(batch.summary)
        warn(batch.tally.statement)
    if failed:
        raise typer.Exit(1)


def _silence_dask() -> None:
    """It logs tracebacks for faults that are overcome, or that end in a sentence of ours."""
    logging.disable()
    warnings.filterwarnings("ignore", module=r"(dask|distributed)\b")


def _with_progress(batch: "Batch") -> Generator[tuple["Found", "Answer | str | None"], None, None]:
    from sourceprint.screening.meter import Meter

    meter = Meter(batch.count_files())
    try:
        meter.show(0)
        for each in batch:
            meter.hide()
            yield each.found, each.answer
            meter.show(batch.done, batch.recalled)
    finally:
        meter.hide()


def _lines(answer: "Answer") -> Iterator[str]:
    from sourceprint.findings import Finding

    return _finding_lines(answer) if isinstance(answer, Finding) else _identification_lines(answer)


def _finding_lines(finding: "Finding") -> Iterator[str]:
    from sourceprint.findings import decimals

    yield f"{finding.verdict.upper()}: {finding.reasons[0]}"
    yield from finding.reasons[1:]
    if finding.rates:
        yield (
            f"Trials that scored this or less: {finding.tpr:.0%} of other cameras' (TPR) and "
            f"{finding.fpr:.0%} of genuine ones (FPR). Neither is the chance of a wrong verdict."
        )
    score = f"{finding.score:z.{decimals(finding.score, finding.threshold)}f}"
    yield f"Score {score}, by {finding.method} version {finding.version}."


def _identification_lines(found: "Identification") -> Iterator[str]:
    yield from found.reasons
    for each in found.candidates[:5]:
        score = "one of its references" if each.score is None else f"score {each.score:.1f}"
        yield f"  {each.camera}: {each.verdict}, {score}"
    if len(found.candidates) > 5:
        yield f"  and {len(found.candidates) - 5} more, which --json lists"


def _comparison_lines(found: "Comparison") -> Iterator[str]:
    yield f"{found.verdict.upper()}: {found.reasons[0]}"
    yield from found.reasons[1:]
