"""Which printer printed each code of a file."""

from sourceprint.models import Model
from sourceprint.printer.results import PrinterFinding


def identify(
    model: Model,
    data: bytes,
    *,
    claimed: str | None = None,
    page: int | None = None,
    deadline: float | None = None,
) -> PrinterFinding:
    """Examine every code of the file, or of its `page` (counted from 1).

    `deadline` is a `time.monotonic()` value: codes that it cuts off get no printer.
    """
    raise NotImplementedError
