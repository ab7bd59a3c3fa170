"""Each task is one library call.

A worker imports the camera code as it starts, so that no first check waits for it, and the QR and
printer code when it is first asked for it.
"""

from typing import TYPE_CHECKING, cast

from sourceprint import models
from sourceprint.camera import comparison
from sourceprint.camera.lineup import Lineup
from sourceprint.errors import BadInputError
from sourceprint.findings import Comparison, Finding, Identification
from sourceprint.images import Picture
from sourceprint.models import Model
from sourceprint.printer.results import PrinterFinding
from sourceprint.qr.results import Extraction
from sourceprint.store import Store

from .exchange import Request

if TYPE_CHECKING:
    from sourceprint.printer.model import PrinterSet


def verify(model: Model, request: Request) -> Finding:
    return models.verify(model, Picture(request.file()), deadline=request.deadline)


def identify(store: Store, request: Request) -> Identification:
    if request.text("method") not in (None, "fingerprint"):
        raise BadInputError("Only the fingerprint method can pick one camera out of many.")
    return Lineup(store).identify(Picture(request.file()), deadline=request.deadline)


def compare(request: Request) -> Comparison:
    first, second = Picture(request.file()), Picture(request.file("second"))
    return comparison.compare(first, second, deadline=request.deadline)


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
