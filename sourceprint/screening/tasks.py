"""The table of questions. The API, the commands, the handlers and the client all read it.

A task imports its analysis when it is first asked, so that none pays for another's imports.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, cast

from sourceprint.core import models
from sourceprint.core.errors import BadInputError
from sourceprint.core.findings import Box, Comparison, Finding, Identification
from sourceprint.core.inspections import Inspection
from sourceprint.core.models import Model, Subject
from sourceprint.core.progress import Progress
from sourceprint.core.records import Record
from sourceprint.core.sets import Grouping, SetFinding
from sourceprint.media.files import Named, in_zip
from sourceprint.media.pictures import Picture
from sourceprint.media.video import opened
from sourceprint.printer.results import PrinterFinding
from sourceprint.qr.results import Extraction


class Asked(NamedTuple):
    """All that a task is given. `deadline` is a `time.monotonic()` value.

    A task about a set of files takes them `named`, or else in one zip.
    """

    files: Sequence[bytes]
    named: Sequence[Named] | None
    models: Sequence[Model]
    unsearched: Sequence[str]
    claimed: str | None
    region: Box | None
    page: int | range | None
    deadline: float | None
    progress: Progress

    @property
    def set(self) -> Sequence[Named]:
        return in_zip(self.files[0]) if self.named is None else self.named


@dataclass(frozen=True)
class Task[Result: Record]:
    """
    Attributes:
        needs: one model of a subject, by name; every enrolled camera; or none.
        files: the names of the files that it takes, as a request's fields.
        paged: whether a file may have many pages. A batch then holds one file at a time.
    """

    name: str
    result: type[Result]
    answer: Callable[[Asked], Result]
    needs: Subject | Literal["enrolled"] | None = None
    files: tuple[str, ...] = ("file",)
    paged: bool = False
    takes_video: bool = False


def _verify(asked: Asked) -> Finding:
    camera = asked.models[0]
    read = opened if models.METHODS[camera.card.method].takes_video else Picture
    return models.verify(
        camera,
        read(asked.files[0]),
        region=asked.region,
        deadline=asked.deadline,
        progress=asked.progress,
    )


def _together(asked: Asked) -> SetFinding:
    from sourceprint.camera.together import together

    camera = cast(Any, asked.models[0])
    if not models.METHODS[camera.card.method].identifies:
        raise BadInputError("Only the fingerprint method can pool the evidence of several files.")
    return together(camera, asked.set, deadline=asked.deadline, progress=asked.progress)


def _group(asked: Asked) -> Grouping:
    from sourceprint.camera.group.sorting import group

    cameras = cast(Any, asked.models)
    return group(asked.set, cameras, deadline=asked.deadline, progress=asked.progress)


def _inspect(asked: Asked) -> Inspection:
    from sourceprint.media.inspection import inspect

    return inspect(opened(asked.files[0]))


def _identify(asked: Asked) -> Identification:
    from sourceprint.camera.identification import identify

    cameras, picture = cast(Any, asked.models), Picture(asked.files[0])
    return identify(
        cameras,
        picture,
        unsearched=asked.unsearched,
        deadline=asked.deadline,
        progress=asked.progress,
    )


def _compare(asked: Asked) -> Comparison:
    from sourceprint.camera.comparison import compare

    return compare(*map(Picture, asked.files), deadline=asked.deadline, progress=asked.progress)


def _extract(asked: Asked) -> Extraction:
    from sourceprint.qr.extraction import extract

    return extract(asked.files[0], page=asked.page, deadline=asked.deadline)


def _printer(asked: Asked) -> PrinterFinding:
    from sourceprint.printer.identification import identify

    printers, scan = cast(Any, asked.models[0]), asked.files[0]
    return identify(printers, scan, claimed=asked.claimed, page=asked.page, deadline=asked.deadline)


VERIFY = Task("verify", Finding, _verify, "camera", takes_video=True)
TOGETHER = Task("together", SetFinding, _together, "camera", takes_video=True)
GROUP = Task("group", Grouping, _group, "enrolled")
INSPECT = Task("inspect", Inspection, _inspect, takes_video=True)
IDENTIFY = Task("identify", Identification, _identify, "enrolled")
COMPARE = Task("compare", Comparison, _compare, files=("file", "second"))
EXTRACT = Task("extract", Extraction, _extract, paged=True)
PRINTER = Task("printer", PrinterFinding, _printer, "printer", paged=True)

TASKS: dict[str, Task[Record]] = {
    each.name: each
    for each in (VERIFY, TOGETHER, IDENTIFY, COMPARE, GROUP, INSPECT, EXTRACT, PRINTER)
}
