"""Each task is one library call. A worker imports a task's code when it is first asked for it."""

from typing import TYPE_CHECKING, cast

from sourceprint.errors import BadInputError, DamagedArchiveError
from sourceprint.findings import Comparison, Finding, Identification
from sourceprint.images import Picture
from sourceprint.models import Model
from sourceprint.printer.results import PrinterFinding
from sourceprint.qr.results import Extraction
from sourceprint.store import Store

from .exchange import Request

if TYPE_CHECKING:
    from sourceprint.camera.model import Camera
    from sourceprint.printer.model import PrinterSet


def verify(model: Model, request: Request) -> Finding:
    from sourceprint.camera.verification import verify

    return verify(cast("Camera", model), Picture(request.file()), deadline=request.deadline)


def identify(store: Store, request: Request) -> Identification:
    from sourceprint.camera.identification import identify
    from sourceprint.camera.model import enrolled

    if request.text("method") not in (None, "fingerprint"):
        raise BadInputError("Only the fingerprint method can pick one camera out of many.")
    damaged: list[DamagedArchiveError] = []
    cameras = enrolled(store, on_damage=damaged.append)
    found = identify(cameras, Picture(request.file()), deadline=request.deadline)
    left_out = (f"{error} Its camera was not searched." for error in damaged)
    return found.model_copy(update={"reasons": (*found.reasons, *left_out)})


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
