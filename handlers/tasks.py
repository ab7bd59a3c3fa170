"""Each task is one library call. A worker imports a task's code when it is first asked for it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from sourceprint.findings import Comparison, Finding, Identification
from sourceprint.images import Picture
from sourceprint.models import Model
from sourceprint.printer.results import PrinterFinding
from sourceprint.qr.results import Extraction

from .exchange import Request

if TYPE_CHECKING:
    from sourceprint.camera.model import Camera
    from sourceprint.printer.model import PrinterSet


def verify(model: Model, request: Request) -> Finding:
    from sourceprint.camera.verification import verify

    return verify(cast("Camera", model), Picture(request.file()), deadline=request.deadline)


def identify(models: Sequence[Model], request: Request) -> Identification:
    from sourceprint.camera.identification import identify

    cameras = cast("Sequence[Camera]", models)
    return identify(cameras, Picture(request.file()), deadline=request.deadline)


def compare(request: Request) -> Comparison:
    from sourceprint.camera.comparison import compare

    first, second = Picture(request.file()), Picture(request.file("second"))
    return compare(first, second, deadline=request.deadline)


def extract(request: Request) -> Extraction:
    from sourceprint.qr.extraction import extract

    return extract(request.file(), page=request.page, deadline=request.deadline)


def printer(model: Model, request: Request) -> PrinterFinding:
    from sourceprint.printer.identification import identify

    return identify(
        cast("PrinterSet", model),
        request.file(),
        claimed=request.text("claimed"),
        page=request.page,
        deadline=request.deadline,
    )
