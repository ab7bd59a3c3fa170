"""What the client and the handlers agree on."""

from sourceprint.core.errors import (
    BadInputError,
    DamagedArchiveError,
    SourceprintError,
    TooLargeError,
    UnknownModelError,
)

ENGINE = "sourceprint-engine"

DEADLINE = 240  # seconds of work on one request, after which a search is cut short
RESPONSE_TIMEOUT = 300  # and after which TorchServe restarts the worker
QUEUE = 16  # requests that may wait for a worker
MAX_BODY = 64 * 1024**2  # larger files are left in `run/uploads`, and the request names them
PROGRESS = ".steps"  # ends the name of a file there to which a check adds its stages

# A refusal is `{"error": sentence}` with one of these. Subclasses come first.
STATUSES: dict[type[SourceprintError], int] = {
    TooLargeError: 413,
    BadInputError: 422,
    UnknownModelError: 404,
    DamagedArchiveError: 409,
    SourceprintError: 500,
}
