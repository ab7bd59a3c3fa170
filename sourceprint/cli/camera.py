"""`sourceprint camera`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from sourceprint.cli import sets
from sourceprint.cli.results import Cluster, Json, Region, Resume, Together, show, show_all
from sourceprint.core.errors import BadInputError
from sourceprint.core.spelling import clock
from sourceprint.terminal.console import Paths, add_script, new_app

if TYPE_CHECKING:
    from sourceprint.core.findings import Comparison, Finding, Identification

app = new_app("Enroll cameras, and check photos against them.")
add_script(
    app,
    "enroll",
    "sourceprint.training.enroll_camera",
    "Learn a camera from its photos, and publish it.",
)


@app.command()
def verify(
    name: Annotated[str, typer.Argument(metavar="NAME", help="An enrolled camera.")],
    paths: Paths,
    as_json: Json = False,
    method: Annotated[str | None, typer.Option(help="By default, the fingerprint.")] = None,
    together: Together = False,
    region: Region = None,
    resume: Resume = None,
    cluster: Cluster = None,
) -> None:
    """Did this camera take these photos or clips?"""
    from sourceprint import Batch, Box, Question, Store

    if together:
        result, _ = sets.pool(name, paths, method, region, resume, cluster)
        return sets.show_set(result, as_json=as_json)
    batch = Batch(
        Question.verify(Store(), name, method, None if region is None else Box.parse(region)),
        paths,
        resume=resume,
        cluster=cluster,
    )
    return show_all(batch, _finding_lines, as_json=as_json)


@app.command()
def group(paths: Paths, as_json: Json = False) -> None:
    """Sort photos by the camera that took them. Needs no enrollment."""
    result, _ = sets.sort(paths)
    sets.show_groups(result, as_json=as_json)


@app.command()
def identify(
    paths: Paths, as_json: Json = False, resume: Resume = None, cluster: Cluster = None
) -> None:
    """Which enrolled camera, if any, took these photos?"""
    from sourceprint import Batch, Question, Store

    batch = Batch(Question.identify(Store()), paths, resume=resume, cluster=cluster)
    show_all(batch, _identification_lines, as_json=as_json)


@app.command()
def compare(
    first: Annotated[str, typer.Argument(metavar="PHOTO")],
    second: Annotated[str, typer.Argument(metavar="PHOTO")],
    as_json: Json = False,
) -> None:
    """Did one camera take both photos? Needs no enrollment."""
    from sourceprint import Failure
    from sourceprint.camera import comparison
    from sourceprint.camera.residual.decoded import DecodedPhoto
    from sourceprint.media.pictures import Picture

    photos = []
    for path in (first, second):
        try:
            photos.append(DecodedPhoto(Picture.read(path)))
        except BadInputError as error:
            show(path, Failure(error=str(error)), _comparison_lines, as_json=as_json)
    if len(photos) < 2:
        raise typer.Exit(1)
    result = comparison.compare_decoded(*photos)
    show(first, result, _comparison_lines, as_json=as_json, other_file=second)


def _finding_lines(finding: Finding) -> Iterator[str]:
    from sourceprint.core.findings import decimals

    yield f"{finding.verdict.upper()}: {finding.reasons[0]}"
    yield from finding.reasons[1:]
    for panel in finding.panels:
        yield f"  Panel at {panel.x},{panel.y},{panel.width},{panel.height}: {panel.verdict}"
    for each in finding.timeline:
        yield f"  {clock(each.start)} to {clock(each.end)}: {each.reading}, score {each.score:z.1f}"
    if finding.rates:
        yield (
            f"Trials that scored this or less: {finding.tpr:.0%} of other cameras' (TPR) and "
            f"{finding.fpr:.0%} of genuine ones (FPR). Neither is the chance of a wrong verdict."
        )
    score = f"{finding.score:z.{decimals(finding.score, finding.threshold)}f}"
    yield f"Score {score}, by {finding.method} version {finding.version}."


def _identification_lines(found: Identification) -> Iterator[str]:
    yield from found.reasons
    for each in found.candidates[:5]:
        score = "one of its references" if each.score is None else f"score {each.score:.1f}"
        yield f"  {each.camera}: {each.verdict}, {score}"
    if len(found.candidates) > 5:
        yield f"  and {len(found.candidates) - 5} more, which --json lists"


def _comparison_lines(found: Comparison) -> Iterator[str]:
    yield f"{found.verdict.upper()}: {found.reasons[0]}"
    yield from found.reasons[1:]
