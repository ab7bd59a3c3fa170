"""`sourceprint camera`."""

import math
import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from sourceprint.cli.common import (
    Json,
    Paths,
    Result,
    add_script,
    new_app,
    report_each,
    show,
    show_error,
)
from sourceprint.errors import BadInputError
from sourceprint.parallel import Allowance

if TYPE_CHECKING:
    from sourceprint.findings import Comparison, Finding, Identification
    from sourceprint.images import Picture

app = new_app("Enroll cameras, and check photos against them.")
add_script(
    app,
    "enroll",
    "sourceprint.training.enroll_camera",
    "Learn a camera's fingerprint from its photos, and publish it.",
)

_THREADS = min(os.cpu_count() or 1, 16)
_PIXELS_AT_ONCE = 200_000_000  # across threads, at some 5 bytes each


@app.command()
def verify(
    name: Annotated[str, typer.Argument(metavar="NAME", help="An enrolled camera.")],
    paths: Paths,
    as_json: Json = False,
    method: Annotated[str | None, typer.Option(help="By default, the fingerprint.")] = None,
) -> None:
    """Did this camera take these photos?"""
    from sourceprint import models
    from sourceprint.store import Store

    store = Store()
    camera = store.load(store.find("camera", name, method))
    _each_photo(paths, partial(models.verify, camera), _finding_lines, as_json=as_json)


@app.command()
def identify(paths: Paths, as_json: Json = False) -> None:
    """Which enrolled camera, if any, took these photos?"""
    from sourceprint.errors import UnknownModelError
    from sourceprint.serving.lineup import Lineup
    from sourceprint.store import Store

    lineup = Lineup(Store())
    if not (lineup.cameras or lineup.damaged):
        raise UnknownModelError("No camera is enrolled: run `sourceprint camera enroll` first.")
    _each_photo(paths, lineup.identify, _identification_lines, as_json=as_json)


@app.command()
def compare(
    first: Annotated[str, typer.Argument(metavar="PHOTO")],
    second: Annotated[str, typer.Argument(metavar="PHOTO")],
    as_json: Json = False,
) -> None:
    """Did one camera take both photos? Needs no enrollment."""
    from sourceprint.camera import comparison
    from sourceprint.camera.examination import Subject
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


def _each_photo(
    paths: list[str],
    examine: Callable[["Picture"], Result],
    describe: Callable[[Result], Iterator[str]],
    *,
    as_json: bool,
) -> None:
    from sourceprint.images import Picture

    pixels = Allowance(_PIXELS_AT_ONCE)

    def in_turn(data: bytes) -> Result:
        picture = Picture(data)
        with pixels.taken(math.prod(picture.size)):
            return examine(picture)

    report_each(paths, in_turn, describe, as_json=as_json, threads=_THREADS)


def _finding_lines(finding: "Finding") -> Iterator[str]:
    yield f"{finding.verdict.upper()}: {finding.reasons[0]}"
    yield from finding.reasons[1:]
    if finding.rates:
        yield (
            f"Trials that scored this or less: {finding.tpr:.0%} of other cameras' (TPR) and "
            f"{finding.fpr:.0%} of genuine ones (FPR). Neither is the chance of a wrong verdict."
        )
    yield f"Score {finding.score:.1f}, by {finding.method} version {finding.version}."


def _identification_lines(found: "Identification") -> Iterator[str]:
    yield from found.reasons
    for each in found.candidates[:5]:
        yield f"  {each.camera}: {each.verdict}, score {each.score:.1f}"
    if len(found.candidates) > 5:
        yield f"  and {len(found.candidates) - 5} more, which --json lists"


def _comparison_lines(found: "Comparison") -> Iterator[str]:
    yield f"{found.verdict.upper()}: {found.reasons[0]}"
    yield from found.reasons[1:]
