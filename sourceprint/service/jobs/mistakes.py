"""What would make a job fail, and can be seen from the names of its files alone."""

from collections.abc import Collection, Sequence

from sourceprint.core import spelling
from sourceprint.core.errors import BadInputError
from sourceprint.core.models import METHODS
from sourceprint.report.wording import count
from sourceprint.service.jobs.printers import twins_of
from sourceprint.service.jobs.uploads import Upload, is_picture, listing


def check_camera(photos: Sequence[Upload], others: Sequence[Upload], method: str) -> None:
    references, foreign = METHODS[method].fewest
    _require(
        photos, references, "reference photo" + "s" * (references > 1), METHODS[method].takes_video
    )
    _require(others, foreign, "photos from other cameras, under “More options”")


def _require(uploads: Sequence[Upload], fewest: int, what: str, videos: bool = False) -> None:
    paths = listing(uploads)
    uncounted = any(path[-1].lower().endswith(".zip") for path in paths)  # a zip within a zip
    if (found := sum(is_picture(each, videos=videos) for each in paths)) < fewest and not uncounted:
        given = f"The upload has {count(found, 'photo')}" if uploads else "There are no files"
        raise BadInputError(f"{given}: this method needs at least {fewest} {what}.")


def check_printers(printers: Collection[str], twins: Sequence[str]) -> None:
    if not printers:
        raise BadInputError("Training needs a folder of scans for each printer, and has none.")
    for twin in (name for group in twins for name in twins_of(group)):
        if not spelling.matching(twin, printers):
            raise BadInputError(f"The twin “{twin}” is not one of the uploaded printers.")
